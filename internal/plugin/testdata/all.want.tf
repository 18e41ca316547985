# Written by kubectl traffic import terraform.
# Delete these resources' own blocks, then apply. Needs Terraform 1.7 or later.

removed {
  from = module.lb.google_compute_global_address.this

  lifecycle {
    destroy = false
  }
}

removed {
  from = module.lb.google_compute_global_forwarding_rule.this

  lifecycle {
    destroy = false
  }
}

removed {
  from = module.lb.google_compute_target_https_proxy.this

  lifecycle {
    destroy = false
  }
}

removed {
  from = module.lb.google_compute_managed_ssl_certificate.this

  lifecycle {
    destroy = false
  }
}

removed {
  from = module.lb.google_compute_url_map.this

  lifecycle {
    destroy = false
  }
}

removed {
  from = module.lb.google_compute_backend_service.shop

  lifecycle {
    destroy = false
  }
}

removed {
  from = module.lb.google_compute_backend_service.drained

  lifecycle {
    destroy = false
  }
}

removed {
  from = google_compute_health_check.old

  lifecycle {
    destroy = false
  }
}

removed {
  from = google_compute_global_network_endpoint_group.edge

  lifecycle {
    destroy = false
  }
}

removed {
  from = google_compute_global_network_endpoint.edge

  lifecycle {
    destroy = false
  }
}

removed {
  from = google_compute_target_tcp_proxy.db

  lifecycle {
    destroy = false
  }
}

removed {
  from = google_compute_target_ssl_proxy.db

  lifecycle {
    destroy = false
  }
}

removed {
  from = google_compute_target_http_proxy.other

  lifecycle {
    destroy = false
  }
}

removed {
  from = openshift_route.shop

  lifecycle {
    destroy = false
  }
}

removed {
  from = istio_destination_rule.shop

  lifecycle {
    destroy = false
  }
}

removed {
  from = rancher2_global_dns_provider.aws

  lifecycle {
    destroy = false
  }
}

removed {
  from = rancher2_global_dns_provider.cloudflare

  lifecycle {
    destroy = false
  }
}

removed {
  from = rancher2_global_dns.shop

  lifecycle {
    destroy = false
  }
}

removed {
  from = oneandone_loadbalancer.shop

  lifecycle {
    destroy = false
  }
}
