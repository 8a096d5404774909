use std::io;
use std::net::{SocketAddr, ToSocketAddrs};

use cubrace_shared::protocol::DEFAULT_PORT;

/// The addresses that `HOST[:PORT]` stands for. It may wait for a name server.
pub fn resolve(text: &str) -> io::Result<Vec<SocketAddr>> {
    // The system would read a bare port, such as 5000, as the address 0.0.19.136.
    if text.parse::<u16>().is_ok() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "a port needs a host before it"));
    }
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

    #[test]
    fn a_port_alone_is_no_address() {
        assert!(resolve("5000").is_err());
    }
}
