package gcp

import "maps"

// stockObjects give a lone forwarding rule something to point at. Each appears
// in a project when a request first names it, so lists start out empty.
var stockObjects = map[string]Object{
	backendServices + "/sandbox-backend": {},
	urlMaps + "/sandbox-url-map":         {"defaultService": "global/backendServices/sandbox-backend"},
	httpProxies + "/sandbox-proxy":       {"urlMap": "global/urlMaps/sandbox-url-map"},
	httpProxies + "/sandbox-proxy-2":     {"urlMap": "global/urlMaps/sandbox-url-map"},
}

// IsStock reports whether a path or link names a stock object.
func IsStock(path string) bool {
	_, collection, name, _ := splitPath(path)
	return stockObjects[collection+"/"+name] != nil
}

func (s *Simulator) stock(path string) *object {
	if !IsStock(path) {
		return nil
	}
	project, collection, name, _ := splitPath(path)
	key, p := collection+"/"+name, s.project(project)
	if p.stocked[key] {
		return nil
	}
	body := maps.Clone(stockObjects[key])
	body["name"] = name
	d, err := s.draftInsert(&call{project: project, collection: collection, verb: "insert", body: body})
	if err != nil {
		return nil // Someone deleted the stock object that this one needs.
	}
	s.add(d.object, d.state)
	p.stocked[key] = true
	return d.object
}
