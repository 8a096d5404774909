//! Keeping other sites' pages out, which a visitor's browser would run from inside the network.
//!
//! A page that asks for this server openly has its own site in the request's `Origin`. One that points
//! its own name at this server (DNS rebinding) has that name in the `Host`.

use std::net::IpAddr;

use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::{Request, Uri};

use crate::guest_link::PublicUrl;

/// The endings that are kept out of the public DNS (RFC 6762 and 8375, and ICANN), and that of most
/// home routers.
const PRIVATE_SUFFIXES: [&str; 4] = [".local", ".home.arpa", ".internal", ".lan"];

/// The host and port that the request is for. Browsers always name one.
pub fn authority<Body>(request: &Request<Body>) -> Option<Authority> {
    Authority::try_from(request.headers().get(header::HOST)?.as_bytes()).ok()
}

/// Whether every host that the request names is allowed.
pub fn names_only<Body>(request: &Request<Body>, is_allowed: impl Fn(&str) -> bool) -> bool {
    let is_allowed = |host: &str| is_allowed(&host.trim_end_matches('.').to_ascii_lowercase());
    let is_allowed_header = |value: &HeaderValue| {
        Authority::try_from(value.as_bytes()).is_ok_and(|authority| is_allowed(authority.host()))
    };
    let mut headers = request.headers().get_all(header::HOST).iter();
    headers.all(is_allowed_header) && request.uri().host().is_none_or(is_allowed)
}

pub fn ip_address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

/// Whether a host is found without DNS: an IP address, or `localhost` or a subdomain (RFC 6761).
pub fn is_address_or_localhost(host: &str) -> bool {
    host == "localhost" || host.ends_with(".localhost") || ip_address(host).is_some()
}

/// Whether a host is the server's public one, or one that no stranger's DNS can control.
pub fn is_own(host: &str, public_url: Option<&PublicUrl>) -> bool {
    is_address_or_localhost(host)
        || !host.contains('.')
        || PRIVATE_SUFFIXES.iter().any(|suffix| host.ends_with(suffix))
        || public_url.is_some_and(|url| url.authority().host().eq_ignore_ascii_case(host))
}

/// Whether the request comes from one of the server's own pages, or from no page at all.
pub fn is_same_origin<Body>(request: &Request<Body>, public_url: Option<&PublicUrl>) -> bool {
    let Some(origin) = request.headers().get(header::ORIGIN) else {
        return true;
    };
    let origin = Uri::try_from(origin.as_bytes())
        .ok()
        .filter(|uri| uri.scheme().is_some());
    let Some(origin) = origin.as_ref().and_then(Uri::authority) else {
        return false;
    };
    authority(request).as_ref() == Some(origin)
        || public_url.is_some_and(|url| url.authority() == origin)
}
