//! The board's password form. The password crosses once, and a cookie stands for it until the server stops.

use std::net::IpAddr;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::DisconnectReason;
use cubrace_core::text::capitalise;
use cubrace_native::net::fresh_entropy;
use http_body_util::{BodyExt, Limited};
use hyper::{StatusCode, header};
use tokio::time::timeout;

use super::response::{self, HTML, HttpRequest, HttpResponse};
use crate::listener::PasswordCheck;

const MAX_FORM_BYTES: usize = 16 << 10;
const FORM_TIMEOUT: Duration = Duration::from_secs(5);
const FORM_POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// Issues and checks the board's session cookie.
pub struct BoardLogin {
    /// The cookie's name. It has the port in it, because a browser shares cookies between a host's ports.
    cookie_name: String,
    secret: Digest,
}

impl BoardLogin {
    pub fn new(port: u16) -> Self {
        Self {
            cookie_name: format!("cubrace-board-{port}"),
            secret: Digest(fresh_entropy().0),
        }
    }

    pub fn is_logged_in(&self, request: &HttpRequest) -> bool {
        let secret_in = |cookie: &str| -> Option<Digest> {
            cookie
                .strip_prefix(&self.cookie_name)?
                .strip_prefix('=')?
                .parse()
                .ok()
        };
        let mut secrets =
            response::header_items(request, header::COOKIE, b';').filter_map(secret_in);
        secrets.any(|secret| secret.constant_time_eq(self.secret))
    }

    /// The form, with one of the server's own sentences under it.
    pub fn form(status: StatusCode, note: &str) -> HttpResponse {
        let page = include_str!("board/page/login.html").replace("{{note}}", note);
        let mut form = response::ok(HTML, page);
        *form.status_mut() = status;
        response::set_header(&mut form, header::CONTENT_SECURITY_POLICY, FORM_POLICY);
        form
    }

    /// Answers the form: with the cookie and the way back to the board, or with the form again.
    pub async fn log_in(
        &self,
        request: HttpRequest,
        address: IpAddr,
        check: &PasswordCheck,
    ) -> HttpResponse {
        let location = match request.uri().query() {
            Some(query) if query.is_ascii() => format!("board?{query}"),
            _ => "board".to_owned(),
        };
        let body = Limited::new(request.into_body(), MAX_FORM_BYTES).collect();
        let Ok(Ok(body)) = timeout(FORM_TIMEOUT, body).await else {
            return response::error(StatusCode::BAD_REQUEST, "");
        };
        let typed = response::form_value(&body.to_bytes(), "password").unwrap_or_default();
        match check.verify_text(&typed, address).await {
            Ok(()) => {
                let mut redirect = response::error(StatusCode::SEE_OTHER, "");
                let cookie = format!(
                    "{}={}; HttpOnly; SameSite=Strict",
                    self.cookie_name, self.secret
                );
                response::set_header(&mut redirect, header::SET_COOKIE, &cookie);
                response::set_header(&mut redirect, header::LOCATION, &location);
                redirect
            }
            Err(DisconnectReason::WrongPassword) => Self::form(
                StatusCode::FORBIDDEN,
                "That password is wrong. Ask the host for it.",
            ),
            Err(reason) => Self::form(StatusCode::TOO_MANY_REQUESTS, &capitalise(reason)),
        }
    }
}
