variable "name" { type = string }

resource "google_compute_health_check" "this" {
  name = var.name
  http_health_check {
    port         = 8080
    request_path = "/healthz"
  }
}

resource "google_compute_backend_service" "this" {
  name                  = var.name
  description           = "Serves ${var.name}"
  load_balancing_scheme = "EXTERNAL_MANAGED"
  health_checks         = [google_compute_health_check.this.id]
  log_config {
    enable      = true
    sample_rate = 0.5
  }
}

output "id" { value = google_compute_backend_service.this.id }
