package oneandone

// Switches for what the real API's documents leave open. All start off.
const (
	// RefuseWhileBusy refuses every write to a balancer that is CONFIGURING.
	RefuseWhileBusy = "refuse-while-busy"
	// UniqueNames refuses a name that another balancer has.
	UniqueNames = "unique-names"
	// RefuseHTTPCheck refuses the health check type HTTP.
	RefuseHTTPCheck = "refuse-http-check"
	// ParserAsPathParser reads health_check_path_parser from requests, in place
	// of health_check_parse. It outranks ParserAsParser.
	ParserAsPathParser = "parser-as-path-parser"
	// ParserAsParser reads health_check_parser, in place of health_check_parse.
	ParserAsParser = "parser-as-parser"
	// KeepDescription ignores an empty description in an update.
	KeepDescription = "keep-description"
	// ResetIdleDurations forgets persistence_time while persistence is off, and
	// health_check_interval while the check is NONE.
	ResetIdleDurations = "reset-idle-durations"

	// KeepLastRule refuses to delete a balancer's only rule.
	KeepLastRule = "keep-last-rule"
	// UniquePorts refuses two rules for one protocol and balancer port. Port 0
	// stands for every port, so it clashes with them all.
	UniquePorts = "unique-ports"
	// UnstableRules gives rules new ids and a new order after every write.
	UnstableRules = "unstable-rules"
	// RefuseSourceRanges allows only a single address as a rule's source.
	RefuseSourceRanges = "refuse-source-ranges"

	// RefuseExistingMember refuses a server IP that the balancer has already.
	RefuseExistingMember = "refuse-existing-member"
	// RefuseDistantMember refuses a server IP from another datacenter.
	RefuseDistantMember = "refuse-distant-member"
	// SharedCountryCode lists a second datacenter with the code ES.
	SharedCountryCode = "shared-country-code"

	// CapPages holds every page to PageCap items, whatever the request asks for.
	CapPages = "cap-pages"
	// PastLastPageNotFound answers 404 past the last page, in place of an empty
	// list. It outranks PastLastPageRepeats.
	PastLastPageNotFound = "past-last-page-not-found"
	// PastLastPageRepeats answers with the last page again.
	PastLastPageRepeats = "past-last-page-repeats"

	// OmitReset leaves X-Rate-Limit-Reset out of a 429. It outranks
	// ResetAsUnixTime.
	OmitReset = "omit-reset"
	// ResetAsUnixTime gives X-Rate-Limit-Reset as a time, not as seconds to wait.
	ResetAsUnixTime = "reset-as-unix-time"
)

// PageCap is the size of a page under CapPages.
const PageCap = 7

func switchDefaults() map[string]bool {
	defaults := map[string]bool{}
	for _, name := range []string{
		RefuseWhileBusy, UniqueNames, RefuseHTTPCheck, ParserAsPathParser, ParserAsParser, KeepDescription, ResetIdleDurations,
		KeepLastRule, UniquePorts, UnstableRules, RefuseSourceRanges,
		RefuseExistingMember, RefuseDistantMember, SharedCountryCode,
		CapPages, PastLastPageNotFound, PastLastPageRepeats,
		OmitReset, ResetAsUnixTime,
	} {
		defaults[name] = false
	}
	return defaults
}
