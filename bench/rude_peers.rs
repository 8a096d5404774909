//! For `bench/soak`: peers that stall, flood and talk nonsense, over QUIC and WebSocket. There is one
//! of each kind at a time.
//!
//! `rude_peers 127.0.0.1:PORT SECONDS` prints how many visits they made.

#[path = "../tests/e2e/raw_peer.rs"]
mod raw_peer;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/e2e/web_peer.rs"]
mod web_peer;

use std::time::Duration;

use cubrace_core::protocol::web_socket::ClientSegment;
use cubrace_core::protocol::{ClientMessage, InputPacket};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{Instant, sleep, timeout};

use raw_peer::RawPeer;
use web_peer::WebPeer;

#[derive(Clone, Copy)]
enum Rudeness {
    SaysNothing,
    ReadsNothing,
    FloodsDatagrams,
    FloodsMessages,
    ClaimsTooMuch,
}

const VISIT: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_secs(3);

async fn visit_by_quic(address: &str, rudeness: Rudeness) -> Option<()> {
    let mut peer = match rudeness {
        Rudeness::SaysNothing => RawPeer::connect(address).await.ok()?,
        _ => RawPeer::join(address).await.ok()?,
    };
    let pause = match rudeness {
        Rudeness::SaysNothing | Rudeness::ReadsNothing => Duration::from_millis(100),
        Rudeness::FloodsDatagrams => Duration::from_millis(1),
        Rudeness::FloodsMessages => {
            peer.flood_with_messages().await;
            return peer.disconnect_reason().await.map(drop);
        }
        Rudeness::ClaimsTooMuch => {
            peer.claim_a_huge_message().await;
            return peer.disconnect_reason().await.map(drop);
        }
    };
    while peer
        .0
        .connection
        .send_datagram(InputPacket::default().encode().into())
        .is_ok()
    {
        sleep(pause).await;
    }
    Some(())
}

/// Blocks.
fn visit_by_web_socket(address: &str, rudeness: Rudeness) -> Option<()> {
    let join = || WebPeer::join(address, None, "").ok();
    let (segment, times) = match rudeness {
        Rudeness::SaysNothing => {
            let _stream = std::net::TcpStream::connect(address).ok()?;
            std::thread::sleep(VISIT);
            return Some(());
        }
        Rudeness::ReadsNothing => {
            let mut peer = join()?;
            let packet = ClientSegment::Datagram(InputPacket::default().encode());
            for _ in 0..VISIT.as_secs() {
                peer.send(&packet, 1);
                std::thread::sleep(Duration::from_secs(1));
            }
            return Some(());
        }
        Rudeness::FloodsDatagrams => (ClientSegment::Datagram(vec![0; 9]), 2000),
        Rudeness::FloodsMessages => (ClientSegment::Message(ClientMessage::Ready(true)), 1000),
        Rudeness::ClaimsTooMuch => (ClientSegment::Datagram(vec![0; 100_000]), 1),
    };
    let mut peer = join()?;
    peer.send(&segment, times);
    peer.disconnect_reason().map(drop)
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    use Rudeness::*;
    let [_, address, seconds] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("give an address and a number of seconds");
    };
    let end = Instant::now() + Duration::from_secs(seconds.parse().unwrap());
    let mut kinds = JoinSet::new();
    for rudeness in [
        SaysNothing,
        ReadsNothing,
        FloodsDatagrams,
        FloodsMessages,
        ClaimsTooMuch,
    ] {
        let address = address.clone();
        kinds.spawn(async move {
            let mut visits = 0;
            while Instant::now() < end {
                let by_quic = timeout(VISIT, visit_by_quic(&address, rudeness)).await;
                let address = address.clone();
                let by_web_socket = spawn_blocking(move || visit_by_web_socket(&address, rudeness));
                visits += u32::from(by_quic != Ok(None));
                visits += u32::from(by_web_socket.await.unwrap().is_some());
                sleep(PAUSE).await;
            }
            visits
        });
    }
    println!("{}", kinds.join_all().await.iter().sum::<u32>());
}
