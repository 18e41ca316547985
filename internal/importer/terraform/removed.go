package terraform

import (
	"fmt"
	"regexp"
	"strings"
)

// RemovedHeader starts what RemovedBlocks writes.
const RemovedHeader = "# Written by kubectl traffic import terraform.\n"

const removedBlock = `
removed {
  from = %s

  lifecycle {
    destroy = false
  }
}
`

var blockAddress = regexp.MustCompile(`^[\pL_][\pL\pN_-]*(\.[\pL_][\pL\pN_-]*)+$`)

// RemovedBlocks returns configuration that makes Terraform forget the imported
// objects without destroying them. Call it after Resources.
//
// A removed block covers every instance of a resource, so a resource of which
// only some were imported gets a note instead.
func (i *Import) RemovedBlocks() string {
	imported := make(map[string]bool, len(i.Objects))
	for _, o := range i.Objects {
		imported[o.Origin] = true
	}
	for _, address := range i.endpoints {
		imported[address] = true
	}
	left := map[string]bool{}
	for _, in := range i.instances {
		if !imported[in.address] || in.deposed {
			left[in.block()] = true
		}
	}

	var out strings.Builder
	out.WriteString(RemovedHeader + "# Delete these resources' own blocks, then apply. Needs Terraform 1.7 or later.\n")
	written := map[string]bool{}
	for _, in := range i.instances {
		switch block := in.block(); {
		case !imported[in.address] || in.deposed || written[block]:
		case left[block] || !blockAddress.MatchString(block):
			i.Notef(in.address, "no removed block, as it would also cover objects that were skipped: use \"terraform state rm\" on this address")
		default:
			written[block] = true
			fmt.Fprintf(&out, removedBlock, block)
		}
	}
	return out.String()
}
