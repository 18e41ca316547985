# An HTTP and HTTPS load balancer with modules, count, for_each and a generated name.
variable "step" {}

module "service" {
  for_each = toset(["web", "api"])
  source   = "./modules/service"
  name     = each.key
}

resource "google_compute_url_map" "shop" {
  name            = "shop"
  default_service = module.service["web"].id
  host_rule {
    hosts        = ["shop.example.com"]
    path_matcher = "shop"
  }
  path_matcher {
    name            = "shop"
    default_service = module.service["web"].id
    path_rule {
      paths   = ["/api", "/api/*"]
      service = module.service["api"].id
    }
  }
}

resource "google_compute_managed_ssl_certificate" "shop" {
  count = 2
  name  = "shop-${count.index}"
  managed { domains = ["shop${count.index}.example.com"] }
}

resource "google_compute_ssl_certificate" "shop" {
  name_prefix = "shop-"
  certificate = file("tls.crt")
  private_key = file("tls.key")
}

resource "google_compute_target_http_proxy" "shop" {
  name    = "shop"
  url_map = google_compute_url_map.shop.id
}

resource "google_compute_target_https_proxy" "shop" {
  name             = "shop"
  url_map          = google_compute_url_map.shop.id
  ssl_certificates = concat([google_compute_ssl_certificate.shop.id], google_compute_managed_ssl_certificate.shop[*].id)
}

resource "google_compute_global_address" "shop" {
  name = "shop"
}

resource "google_compute_global_forwarding_rule" "shop" {
  for_each = {
    80  = google_compute_target_http_proxy.shop.id
    443 = google_compute_target_https_proxy.shop.id
  }
  name                  = "shop-${each.key}"
  load_balancing_scheme = "EXTERNAL_MANAGED"
  ip_address            = google_compute_global_address.shop.id
  port_range            = each.key
  target                = each.value
  labels                = { team = "web" }
}
