use std::io;
use std::net::{SocketAddr, ToSocketAddrs};

use cubrace_shared::protocol::DEFAULT_PORT;

/// The addresses that `HOST[:PORT]` stands for. It may wait for a name server.
pub fn resolve(text: &str) -> io::Result<Vec<SocketAddr>> {
    let has_port = text.contains("]:") || text.matches(':').count() == 1;
    match has_port {
        true => text.to_socket_addrs().map(Iterator::collect),
        false => (text.trim_matches(['[', ']']), DEFAULT_PORT).to_socket_addrs().map(Iterator::collect),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_port_is_optional_in_both_families() {
        let resolved = ["127.0.0.1", "127.0.0.1:7", "::1", "[::1]", "[::1]:7"]
            .map(|text| resolve(text).unwrap()[0].to_string());
        assert_eq!(resolved, ["127.0.0.1:4242", "127.0.0.1:7", "[::1]:4242", "[::1]:4242", "[::1]:7"]);
    }
}
