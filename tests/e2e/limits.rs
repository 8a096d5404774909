//! Peers that break the server's limits are turned away, and the others race on.

use std::net::UdpSocket;
use std::task::{Context, Waker};

use cubrace_core::cub::corridor;
use cubrace_core::protocol::{ConnectRequest, DisconnectReason};
use cubrace_native::net::DialError;
use cubrace_native::net::frames::frame;
use cubrace_service::admin::{AdminCommand, AdminRequest};

use crate::programs::Sandbox;
use crate::raw_peer::RawPeer;

#[tokio::test]
async fn each_kind_of_bad_peer_is_dropped_with_its_reason_while_a_race_goes_on() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox.map("a.cub", &corridor(14)).serve("a.cub");
    let mut racer = sandbox.join(&address, "--autopilot --races 1");
    racer.wait_for("start");

    UdpSocket::bind("127.0.0.1:0")
        .unwrap()
        .send_to(&[0xc3; 1200], &address)
        .unwrap();
    let join = async || RawPeer::join(&address).await.unwrap();
    let mut huge = join().await;
    let mut garbled = join().await;
    let mut flood = join().await;
    let junk = join().await;
    huge.claim_a_huge_message().await;
    garbled.write(&frame(&[250_u8; 3])).await;
    flood.flood_with_messages().await;
    junk.0
        .connection
        .send_datagram(vec![255; 40].into())
        .unwrap();
    let reasons = [
        huge.disconnect_reason().await,
        garbled.disconnect_reason().await,
        flood.disconnect_reason().await,
        junk.disconnect_reason().await,
    ];
    let expected = [
        DisconnectReason::Malformed,
        DisconnectReason::Malformed,
        DisconnectReason::Flooding,
        DisconnectReason::Malformed,
    ];
    assert_eq!(reasons, expected.map(Some));
    assert_eq!(racer.end().event("finish")["place"], 1);
}

#[tokio::test]
async fn a_peer_gets_one_stream_and_only_a_while_to_say_what_it_wants() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox.map("a.cub", &corridor(1)).serve("a.cub");
    let silent = RawPeer::connect(&address).await.unwrap();
    let connection = silent.0.connection.clone();
    let mut context = Context::from_waker(Waker::noop());
    assert!(
        std::pin::pin!(connection.open_bi())
            .poll(&mut context)
            .is_pending()
    );
    assert!(
        std::pin::pin!(connection.open_uni())
            .poll(&mut context)
            .is_pending()
    );
    assert_eq!(silent.disconnect_reason().await, None);
}

/// Opens one connection more than `limit` to a new server, all at once. Returns how many got in, and
/// whether any was told that the server is busy.
async fn overfill(options: &str, limit: usize) -> (usize, bool) {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox
        .map("a.cub", &corridor(1))
        .serve(&format!("a.cub {options}"));
    let mut attempts = tokio::task::JoinSet::new();
    for address in std::iter::repeat_n(address, limit + 1) {
        attempts.spawn(async move { RawPeer::connect(&address).await });
    }
    let outcomes = attempts.join_all().await;
    let is_busy = outcomes
        .iter()
        .any(|outcome| matches!(outcome, Err(DialError::Busy)));
    (outcomes.iter().flatten().count(), is_busy)
}

#[tokio::test]
async fn connections_are_limited_in_all_and_by_address() {
    // Each attempt has a socket, a refused peer tries three times, and macOS allows 256 by default.
    rlimit::increase_nofile_limit(4096).unwrap();
    for (options, limit) in [("--max-racers 1", 1 + 256), ("--max-per-address 1", 1 + 16)] {
        // On a starved machine the attempts can time out before the server has answered them all.
        for turn in 1.. {
            let (admitted, is_busy) = overfill(options, limit).await;
            assert!(admitted <= limit, "{options}");
            if is_busy && admitted > 0 {
                break;
            }
            assert!(turn < 5, "{options}");
        }
    }
}

#[test]
fn racers_from_one_address_are_limited_only_when_asked() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox
        .map("a.cub", &corridor(1))
        .serve("a.cub --max-per-address 1");
    let mut first = sandbox.join(&address, "");
    first.wait_for("joined");
    sandbox
        .join(&address, "--room other")
        .end()
        .assert_refused(&["from your address"]);
}

#[tokio::test]
async fn only_the_servers_own_identity_gives_orders() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox.map("a.cub", &corridor(1)).serve("a.cub");
    let mut stranger = RawPeer::connect(&address).await.unwrap();
    let order = AdminRequest {
        command: AdminCommand::Ban {
            who: "127.0.0.1".into(),
        },
        room: None,
    };
    stranger
        .write(&[frame(&ConnectRequest::Admin), frame(&order)].concat())
        .await;
    assert_eq!(
        stranger.disconnect_reason().await,
        Some(DisconnectReason::Malformed)
    );
    assert!(!sandbox.path("data/bans.toml").exists());
}
