//! The game's port over TCP: the browser client's files, the WebSocket and the board.

use std::fs;
use std::io::Read;
use std::net::{TcpListener, UdpSocket};

use cubrace_core::protocol::web_socket::ClientSegment;
use cubrace_core::protocol::{ClientMessage, DisconnectReason};
use cubrace_core::rng::Rng;
use cubrace_game::session::TransportEvent;
use flate2::read::GzDecoder;
use serde_json::Value;

use crate::programs::{KEY_AND_DOOR, Sandbox};
use crate::web_peer::{UPGRADE, WebPeer, get, request};

const MAZE: &str = "maze:1:7x7";

/// The folder of the client's code, and the page's configuration.
fn read_index(index: &str) -> (String, Value) {
    let folder = &index[index.find("app/").unwrap()..][..16];
    let config = index.split("application/json\">").nth(1).unwrap();
    let config = serde_json::from_str(config.split("</script>").next().unwrap()).unwrap();
    (folder.to_owned(), config)
}

#[test]
fn the_game_is_served_compressed_and_only_its_page_is_asked_for_again() {
    let sandbox = Sandbox::new();
    let name = "</script><b>{{app}}";
    let mut server = sandbox.server(&format!("{MAZE} --bind 127.0.0.1:0 --json --name {name}"));
    let listening = server.wait_for("listening");
    let address = listening["address"].as_str().unwrap();
    assert_eq!(listening["url"], format!("http://{address}/"));

    let index = get(address, "/?name=a");
    let (folder, config) = read_index(index.text());
    assert_eq!(config["game"], name);
    assert_eq!(index.header("cache-control"), Some("no-cache"));
    assert!(
        index
            .header("content-security-policy")
            .unwrap()
            .contains("frame-ancestors 'none'")
    );
    let etag = index.header("etag").unwrap();
    assert_eq!(
        get(address, &format!("/\nIf-None-Match: {etag}")).status,
        304
    );

    let wasm_path = format!("/{folder}/built/client.wasm");
    let wasm = get(
        address,
        &format!("{wasm_path}\nAccept-Encoding: gzip, deflate"),
    );
    assert_eq!(wasm.header("content-encoding"), Some("gzip"));
    assert!(wasm.header("cache-control").unwrap().contains("immutable"));
    let mut plain = Vec::new();
    GzDecoder::new(&wasm.body[..])
        .read_to_end(&mut plain)
        .unwrap();
    assert!(plain.starts_with(b"\0asm") && plain == get(address, &wasm_path).body);

    let hash = config["art"]["wall/stone"].as_str().unwrap();
    let art = get(address, &format!("/art/wall/stone.{hash}.png"));
    assert!(art.body == include_bytes!("../../textures/wall/stone.png"));
    for path in [
        "/app/000000000000/main.js",
        "/../Cargo.toml",
        "/metrics",
        "/healthz",
    ] {
        assert_eq!(get(address, path).status, 404, "{path}");
    }
}

#[test]
fn server_web_writes_the_same_game_for_a_static_host() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.server("web -o site").end().code, Some(0));
    let (folder, config) =
        read_index(&fs::read_to_string(sandbox.path("site/index.html")).unwrap());
    assert!(config["game"].is_null());
    let wasm = fs::read(sandbox.path(&format!("site/{folder}/built/client.wasm"))).unwrap();
    assert!(wasm.starts_with(b"\0asm"));
    sandbox
        .server("web -o site")
        .end()
        .assert_refused(&["not an empty folder"]);
}

#[test]
fn another_site_can_neither_join_nor_read_the_game() {
    let sandbox = Sandbox::new();
    let (_server, address) =
        sandbox.serve(&format!("{MAZE} --public-url https://race.example.org"));
    let own = format!("Origin: http://{address}");
    for (headers, is_allowed) in [
        (own.as_str(), true),
        ("Host: den.local:4242\nOrigin: http://den.local:4242", true),
        (
            "Host: race.example.org\nOrigin: https://race.example.org",
            true,
        ),
        // A proxy that does not pass the `Host` on.
        ("Origin: https://race.example.org", true),
        ("Origin: http://other.example", false),
        ("Origin: http://127.0.0.1:1", false),
        ("Origin: null", false),
        // DNS rebinding.
        (
            "Host: other.example:4242\nOrigin: http://other.example:4242",
            false,
        ),
        ("Host: race.example.org.other.example", false),
    ] {
        let socket = get(&address, &format!("/play\n{UPGRADE}\n{headers}")).status;
        let state = get(&address, &format!("/state.json\n{headers}")).status;
        let expected = if is_allowed { (101, 200) } else { (403, 403) };
        assert_eq!((socket, state), expected, "{headers}");
    }
    let link: Value = serde_json::from_slice(&get(&address, "/link.json").body).unwrap();
    assert_eq!(link["url"], "https://race.example.org/");
}

#[test]
fn the_password_covers_the_board_and_guesses_there_count_against_the_game() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox.serve(&format!("{MAZE} --password café"));
    for path in [
        "/board",
        "/state.json",
        "/results.json",
        "/explored.json",
        "/view.jpg",
        "/ballot.jpg",
        "/link.json",
    ] {
        let reply = get(&address, path);
        assert!(
            reply.status == 403 && reply.text().contains("type=\"password\""),
            "{path}"
        );
    }
    let log_in = |password: &str| {
        request(
            &address,
            "POST /board?room=a",
            &format!("password={password}"),
        )
    };
    assert!(log_in("cafe").text().contains("That password is wrong"));
    let accepted = log_in("caf%C3%A9");
    assert_eq!(accepted.header("location"), Some("board?room=a"));
    let cookie = accepted
        .header("set-cookie")
        .unwrap()
        .split(';')
        .next()
        .unwrap();
    assert_eq!(
        get(&address, &format!("/state.json\nCookie: a=b; {cookie}")).status,
        200
    );
    let (name, _) = cookie.split_once('=').unwrap();
    assert_eq!(
        get(
            &address,
            &format!("/state.json\nCookie: {name}={}", "0".repeat(64))
        )
        .status,
        403
    );

    // Past the limit a guess waits for its turn, unless too many are waiting.
    let statuses: Vec<_> = std::thread::scope(|scope| {
        let guesses: Vec<_> = (0..30)
            .map(|_| scope.spawn(|| log_in("guess").status))
            .collect();
        guesses
            .into_iter()
            .map(|guess| guess.join().unwrap())
            .collect()
    });
    assert!(statuses.contains(&429), "{statuses:?}");
}

#[test]
fn browsers_download_a_map_and_race_it_in_the_time_of_a_desktop_client() {
    let sandbox = Sandbox::new();
    let mut rng = Rng::new(1);
    // It is larger than the window of a download.
    let noise =
        image::RgbImage::from_fn(512, 512, |_, _| [0; 3].map(|_| rng.below(256) as u8).into());
    sandbox.write(
        "game/a.cub",
        "NO n.png\nSO n.png\nWE n.png\nEA n.png\nF 1,1,1\nC 2,2,2\n1111111\n1E000G1\n1111111\n",
    );
    noise.save(sandbox.path("game/n.png")).unwrap();
    let (mut server, address) = sandbox.serve("game --password sesame --min-racers 4");
    let _swarm = sandbox.client(&format!(
        "swarm {address} --websocket --racers 3 --password sesame --seconds 80"
    ));
    let desktop = sandbox
        .join(&address, "--password sesame --autopilot --races 1")
        .end();
    assert!(desktop.event("map")["downloaded_bytes"].as_u64().unwrap() > 700_000);

    let results = server.wait_for("results");
    let stored = results["stored"].as_array().unwrap();
    assert_eq!(stored.len(), 4, "{results}");
    for line in stored {
        assert_eq!(line["time_ms"], desktop.event("finish")["time_ms"]);
    }
}

#[test]
fn a_web_socket_meets_the_same_password_limits_and_bans() {
    use DisconnectReason::{Banned, PasswordNeeded, ServerFull, WrongPassword};

    let sandbox = Sandbox::new();
    let (_server, address) = sandbox.serve(&format!(
        "{MAZE} --password sesame --max-racers 2 --trusted-proxy 127.0.0.1"
    ));
    let join = |password, from| WebPeer::join(&address, password, from);
    assert_eq!(join(None, "192.0.2.1").err(), Some(PasswordNeeded));
    assert_eq!(join(Some("barley"), "192.0.2.1").err(), Some(WrongPassword));
    let mut desktop = sandbox.join(&address, "--password sesame");
    desktop.wait_for("joined");
    // Only the last address is the proxy's own word.
    let guest = join(Some("sesame"), "192.0.2.9, 192.0.2.1").unwrap();
    assert_eq!(join(Some("sesame"), "192.0.2.2").err(), Some(ServerFull));

    assert_eq!(sandbox.server("admin ban 192.0.2.1").end().code, Some(0));
    assert_eq!(guest.disconnect_reason(), Some(Banned));
    assert_eq!(join(Some("sesame"), "192.0.2.1").err(), Some(Banned));
    assert!(
        get(&address, "/board\nX-Forwarded-For: é, 192.0.2.1")
            .text()
            .contains("banned")
    );
    assert!(join(Some("sesame"), "192.0.2.9").is_ok());
}

#[test]
#[cfg(unix)]
fn a_web_socket_is_told_of_a_shutdown() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox.serve(MAZE);
    let guest = WebPeer::join(&address, None, "").unwrap();
    server.signal("TERM");
    assert_eq!(
        guest.disconnect_reason(),
        Some(DisconnectReason::ShuttingDown)
    );
}

#[test]
fn a_forwarded_address_is_not_believed_by_default() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox.serve(&format!("{MAZE} --max-per-address 1"));
    let _first = WebPeer::join(&address, None, "192.0.2.1").unwrap();
    let second = WebPeer::join(&address, None, "192.0.2.2");
    assert_eq!(second.err(), Some(DisconnectReason::TooManyFromAddress));
}

#[test]
fn a_web_socket_that_floods_or_stalls_is_dropped_alone() {
    use DisconnectReason::{Flooding, Malformed};

    let sandbox = Sandbox::new();
    let (_server, address) = sandbox.map("a.cub", KEY_AND_DOOR).serve("a.cub");
    let mut racer = sandbox.join(&address, "--autopilot");
    racer.wait_for("start");
    let join = || WebPeer::join(&address, None, "").unwrap();
    let mut silent = join();

    for (segment, times, reason) in [
        (
            ClientSegment::Message(ClientMessage::Ready(true)),
            400,
            Flooding,
        ),
        (ClientSegment::Datagram(vec![0; 9]), 1100, Flooding),
        (ClientSegment::Datagram(vec![0; 3000]), 1, Malformed),
        (ClientSegment::ChunkAck, 1, Malformed),
    ] {
        let mut peer = join();
        peer.send(&segment, times);
        assert_eq!(peer.disconnect_reason(), Some(reason), "{segment:.9?}");
    }

    assert!(join().gets_dropped_for_empty_fragments(10_000_000));

    // It is sent half a second of snapshots, and then only keep-alives until it is given up on.
    let events = std::iter::from_fn(|| silent.next_event());
    assert_eq!(
        events
            .filter(|event| matches!(event, TransportEvent::Datagram(_)))
            .count(),
        15
    );
    racer.wait_for("finish");
    assert!(!racer.errors().contains("reconnecting"));
}

#[test]
fn without_its_tcp_port_a_server_says_so_and_serves_quic() {
    let sandbox = Sandbox::new();
    let ports = std::iter::repeat_with(|| TcpListener::bind("127.0.0.1:0").unwrap());
    let taken = ports
        .take(20)
        .find(|port| UdpSocket::bind(port.local_addr().unwrap()).is_ok())
        .unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let mut server = sandbox.server(&format!("{MAZE} --bind {address} --json"));
    assert!(server.wait_for("listening")["url"].is_null());
    server.wait_for_error("browsers cannot join");
    sandbox.join(&address, "").wait_for("joined");

    let mut server = sandbox.server(&format!(
        "{MAZE} --bind 127.0.0.1:0 --json --no-web --data other"
    ));
    assert!(server.wait_for("listening")["url"].is_null());
    assert!(!server.errors().contains("browsers"));
}
