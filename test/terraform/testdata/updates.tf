# Going from step 0 to step 1 changes each kind that has an update call.
variable "step" { type = number }

resource "google_compute_global_network_endpoint_group" "origin" {
  name                  = "origin"
  network_endpoint_type = "INTERNET_FQDN_PORT"
  default_port          = 443
}

resource "google_compute_global_network_endpoint" "origin" {
  global_network_endpoint_group = google_compute_global_network_endpoint_group.origin.name
  fqdn                          = "origin.example.org"
  port                          = [443, 8443][var.step]
}

resource "google_compute_backend_service" "origin" {
  name                            = "origin"
  protocol                        = "HTTPS"
  load_balancing_scheme           = "EXTERNAL_MANAGED"
  connection_draining_timeout_sec = [45, 0][var.step]
  custom_request_headers          = ["Host: origin.example.org"]
  enable_cdn                      = true
  backend { group = google_compute_global_network_endpoint_group.origin.self_link }
  cdn_policy {
    cache_mode  = "CACHE_ALL_STATIC"
    default_ttl = [60, 120][var.step]
    cache_key_policy { include_host = true }
  }
  log_config { enable = var.step == 0 }
}

resource "google_compute_url_map" "canary" {
  name            = "canary"
  default_service = google_compute_backend_service.origin.id
  host_rule {
    hosts        = ["example.org"]
    path_matcher = "main"
  }
  path_matcher {
    name            = "main"
    default_service = google_compute_backend_service.origin.id
    route_rules {
      priority = 1
      match_rules { prefix_match = "/api" }
      route_action {
        weighted_backend_services {
          backend_service = google_compute_backend_service.origin.id
          weight          = [100, 50][var.step]
        }
      }
    }
  }
  test {
    host    = "example.org"
    path    = "/api/users"
    service = google_compute_backend_service.origin.id
  }
}

resource "google_compute_url_map" "redirect" {
  name = "redirect"
  default_url_redirect {
    https_redirect = true
    strip_query    = false
  }
}

resource "google_compute_ssl_certificate" "web" {
  count       = 2
  name        = "web-${count.index}"
  certificate = file("tls.crt")
  private_key = file("tls.key")
}

locals {
  url_map     = [google_compute_url_map.canary.id, google_compute_url_map.redirect.id][var.step]
  certificate = google_compute_ssl_certificate.web[var.step].id
}

resource "google_compute_target_http_proxy" "web" {
  name    = "web"
  url_map = local.url_map
}

resource "google_compute_target_https_proxy" "web" {
  name             = "web"
  url_map          = local.url_map
  ssl_certificates = [local.certificate]
  quic_override    = ["NONE", "ENABLE"][var.step]
}

resource "google_compute_health_check" "stream" {
  name               = "stream"
  check_interval_sec = [5, 10][var.step]
  tcp_health_check { port = 5432 }
}

resource "google_compute_backend_service" "stream" {
  count         = 2
  name          = "stream-${count.index}"
  protocol      = "TCP"
  health_checks = [google_compute_health_check.stream.id]
}

resource "google_compute_target_tcp_proxy" "stream" {
  count           = 2
  name            = "stream-${count.index}"
  backend_service = google_compute_backend_service.stream[var.step].id
  proxy_header    = ["NONE", "PROXY_V1"][var.step]
}

resource "google_compute_target_ssl_proxy" "stream" {
  name             = "stream"
  backend_service  = google_compute_backend_service.stream[var.step].id
  ssl_certificates = [local.certificate]
}

resource "google_compute_global_address" "stream" {
  name       = "stream"
  ip_version = "IPV6"
  labels     = { step = var.step }
}

resource "google_compute_global_forwarding_rule" "stream" {
  name       = "stream"
  ip_address = google_compute_global_address.stream.address
  port_range = "5432"
  target     = google_compute_target_tcp_proxy.stream[var.step].id
}

resource "google_compute_global_address" "apis" {
  name         = "apis"
  address_type = "INTERNAL"
  purpose      = "PRIVATE_SERVICE_CONNECT"
  network      = "projects/demo-project/global/networks/default"
  address      = "10.0.0.5"
}

resource "google_compute_global_forwarding_rule" "apis" {
  name                  = "apis"
  target                = "all-apis"
  network               = "projects/demo-project/global/networks/default"
  ip_address            = google_compute_global_address.apis.id
  load_balancing_scheme = ""
}
