package gcp

import (
	"fmt"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

const (
	insertService = `POST backendServices {"name":"web"}`
	insertMap     = `POST urlMaps {"name":"web","defaultService":"global/backendServices/web"}`
	insertOnce    = `POST backendServices?requestId=6f1c1a52-8f0e-4c53-9a55-0d2f6f1f7b11 {"name":"web"}`
)

func TestRunningOperationBlocksItsObject(t *testing.T) {
	h := newHarness(t)
	h.hold()
	operation := h.do(insertService)
	h.holds(h.poll(operation), `{"status":"RUNNING","targetLink":"~/backendServices/web"}`)
	h.holds(h.do("GET backendServices/web"), fmt.Sprintf(`{"id":%q}`, operation["targetId"]))
	h.refuses("DELETE backendServices/web", "resourceNotReady")
	h.refuses(insertMap, "resourceNotReady")

	h.FinishOperations()
	h.holds(h.poll(operation), `{"status":"DONE","error":null}`)
	h.do("DELETE backendServices/web", "GET backendServices/web")
	h.FinishOperations()
	h.refuses("GET backendServices/web", "notFound")
}

func TestWaitReturnsOnceTheOperationEnds(t *testing.T) {
	h := newHarness(t)
	h.SetOperationTime(10 * time.Millisecond)
	h.holds(h.do("POST operations/"+text(h.do(insertService), "name")+"/wait"), `{"status":"DONE"}`)
}

func TestFailedOperationChangesNothing(t *testing.T) {
	h := newHarness(t)
	h.fault(control.OperationFails)
	h.holds(h.poll(h.do(insertService)), `{"status":"DONE","httpErrorStatusCode":503}`)
	h.refuses("GET backendServices/web", "notFound")

	h.do(chain...)
	for _, write := range []string{`POST targetTcpProxies/web/setProxyHeader {"proxyHeader":"PROXY_V1"}`, "DELETE targetTcpProxies/web"} {
		h.fault(control.OperationFails)
		h.holds(h.do(write, "GET targetTcpProxies/web"), `{"proxyHeader":"NONE"}`)
	}
}

func TestExpiredOperationStillTakesEffect(t *testing.T) {
	h := newHarness(t)
	h.fault(control.OperationExpires)
	h.refuses("GET operations/"+text(h.do(insertService), "name"), "notFound")
	h.do("GET backendServices/web")
}

func TestRepeatedRequestIDReturnsTheFirstOperation(t *testing.T) {
	h := newHarness(t)
	first := h.do(insertOnce)
	h.do("DELETE backendServices/web")
	h.holds(h.do(insertOnce), fmt.Sprintf(`{"name":%q}`, first["name"]))
	h.refuses("GET backendServices/web", "notFound")
}

func TestQuotasApplyToEachProject(t *testing.T) {
	h := newHarness(t)
	h.SetQuotas(Quotas{ConcurrentOperations: 1, Objects: map[string]int{backendServices: 1}})
	const second = `POST backendServices {"name":"second"}`
	h.fault(OperationHangs)
	h.do(insertService)
	h.refuses(second, "rateLimitExceeded")
	h.do(`POST /compute/v1/projects/other-project/global/backendServices {"name":"web"}`)

	h.FinishOperations()
	h.holds(items[Object](child(h.poll(h.do(second)), "error"), "errors")[0], `{"code":"QUOTA_EXCEEDED"}`)
	h.refuses("GET backendServices/second", "notFound")

	h.SetRateLimit(1, time.Hour)
	h.do("GET addresses", "DELETE backendServices/web", "GET /compute/v1/projects/other-project/global/addresses")
	h.refuses("GET addresses", "rateLimitExceeded")
}

func TestRefusalsOfAWholeProject(t *testing.T) {
	h := newHarness(t)
	for kind, want := range map[control.FaultKind]string{
		Forbidden: "compute.backendServices.insert", APIDisabled: "accessNotConfigured", OrganizationPolicy: "conditionNotMet",
	} {
		h.fault(kind)
		h.refuses(insertService, want)
	}
	h.do(insertService, "PUT /_sim/projects/demo-project/missing true")
	h.refuses("GET backendServices/web", "'projects/demo-project' was not found")
	h.SetProjectMissing(testProject, false)
	h.do("GET backendServices/web")
}

func TestOnChangeSeesEachChangeInOrder(t *testing.T) {
	h := newHarness(t)
	var seen []any
	h.OnChange(func(c Change) { seen = append(seen, c.Lookup(c.Path)["timeoutSec"]) })
	h.do(insertService, `PATCH /_sim/`+global+`backendServices/web {"timeoutSec":5}`, "DELETE backendServices/web")
	h.holds(Object{"seen": seen}, `{"seen":[30,5,null]}`)
}
