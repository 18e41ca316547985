package rancher

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/rancher/norman/httperror"
	"github.com/rancher/norman/types"
	"github.com/rancher/norman/types/convert"
)

const (
	addProjects    = "addProjects"
	removeProjects = "removeProjects"
)

// entryStore keeps names unique, but only among the entries that the caller can see.
type entryStore struct{ *store[Entry] }

func (s entryStore) Create(request *types.APIContext, schema *types.Schema, data document) (document, error) {
	if err := s.checkUnique(request, data); err != nil {
		return nil, err
	}
	return s.store.Create(request, schema, data)
}

func (s entryStore) Update(request *types.APIContext, schema *types.Schema, data document, id string) (document, error) {
	if err := s.checkUnique(request, data); err != nil {
		return nil, err
	}
	return s.store.Update(request, schema, data, id)
}

func (s entryStore) checkUnique(request *types.APIContext, data document) error {
	fqdn := convert.ToString(data["fqdn"])
	for id, r := range s.records {
		if r.object.Spec.FQDN == fqdn && id != request.ID && !r.gone() && accessOf(callerOf(request), r) != noAccess {
			return httperror.NewFieldAPIError(httperror.NotUnique, "fqdn", "an entry for "+fqdn+" exists already")
		}
	}
	return nil
}

func (s *Simulator) decorateEntry(entry Entry, data document) {
	data["state"], data["transitioning"], data["transitioningMessage"] = "active", "no", ""
	if entry.DeletionTimestamp != nil {
		data["state"], data["transitioning"] = "removing", "yes"
	}
	if !s.Switch(SwitchEmptyValues) {
		return
	}
	for key, empty := range (document{"projectIds": []any{}, "multiClusterAppId": "", "status": document{}}) {
		if data[key] == nil {
			data[key] = empty
		}
	}
}

func (s *Simulator) validateEntry(request *types.APIContext, schema *types.Schema, data document) error {
	if request.ID != "" {
		return s.entries.validateEditor(request, schema, data)
	}
	if app := convert.ToString(data["multiClusterAppId"]); app != "" {
		if name, ok := strings.CutPrefix(app, Namespace+":"); !ok || name == "" || s.missing[app] {
			return serverError("unable to look up multi-cluster app %s", app)
		}
	}
	return s.lookUpProjects(callerOf(request), convert.ToStringSlice(data["projectIds"]))
}

func (s *Simulator) lookUpProjects(caller *user, ids []string) error {
	const resource = "projects.management.cattle.io"
	for _, id := range ids {
		cluster, name, _ := strings.Cut(id, ":")
		switch {
		case cluster != "" && name != "" && !s.missing[id]:
		case caller.admin:
			return httperror.NewAPIError(httperror.NotFound, fmt.Sprintf("%s %q not found", resource, name))
		default:
			return forbidden(caller, "get", resource, name)
		}
	}
	return nil
}

func (s *Simulator) changeProjects(action string, _ *types.Action, request *types.APIContext) error {
	if err := s.entries.validateEditor(request, nil, nil); err != nil {
		return err
	}
	var input struct {
		ProjectIDs []string `json:"projectIds"`
	}
	if err := json.NewDecoder(request.Request.Body).Decode(&input); err != nil {
		return httperror.NewAPIError(httperror.InvalidBodyContent, "Failed to parse body: "+err.Error())
	}
	spec := s.entries.records[request.ID].object.Spec
	projects := slices.Clone(spec.ProjectNames)
	if action == removeProjects {
		projects = slices.DeleteFunc(projects, func(id string) bool { return slices.Contains(input.ProjectIDs, id) })
	} else {
		if spec.MultiClusterAppName != "" {
			return httperror.NewAPIError(httperror.InvalidOption, "projects cannot be added to an entry that targets a multi-cluster app")
		}
		for _, id := range input.ProjectIDs {
			if slices.Contains(projects, id) {
				return httperror.NewAPIError(httperror.InvalidBodyContent, "duplicate project "+id)
			}
			projects = append(projects, id)
		}
		if err := s.lookUpProjects(callerOf(request), input.ProjectIDs); err != nil {
			return err
		}
	}
	s.entries.edit(request.ID, func(entry *Entry) { entry.Spec.ProjectNames = projects })
	// An object without a type is written as null.
	request.WriteResponse(http.StatusOK, document{})
	return nil
}
