//! An [`HttpServer`] accepts connections within its limits, and has its [`Routes`] answer them.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use cubrace_native::program;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::response::{HttpRequest, HttpResponse};
use crate::connection_limiter::{ConnectionLimiter, Permit};

const MAX_HEADER_BYTES: usize = 16 << 10;
/// The time for a request's headers. It also ends a connection that is idle between requests.
const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
/// After this long a connection takes no more requests, and it has as long again to finish its last. A
/// browser just opens another, and a peer that has stopped reading is dropped.
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(60);

/// Answers the requests to one port.
pub trait Routes: Send + Sync + 'static {
    fn respond(
        &self,
        request: HttpRequest,
        peer: &HttpPeer,
    ) -> impl Future<Output = HttpResponse> + Send;
}

/// The other end of a connection.
#[derive(Clone)]
pub struct HttpPeer {
    pub address: IpAddr,
    /// The socket's share of the limits. A WebSocket keeps it after the upgrade.
    _permit: Arc<Permit>,
}

/// An HTTP server, which runs until it is dropped.
pub struct HttpServer {
    /// The TCP address that it is bound to.
    pub address: SocketAddr,
    /// The server's thread, which ends when the sender is dropped.
    thread: Option<(oneshot::Sender<Infallible>, JoinHandle<()>)>,
}

impl HttpServer {
    /// Starts the server's thread. One address may have three quarters of `max_connections`, so that there is
    /// always a way in for another.
    pub fn start(
        listener: std::net::TcpListener,
        routes: impl Routes,
        max_connections: usize,
    ) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let runtime = program::new_runtime()?;
        let listener = {
            // A listener belongs to the runtime in which it is made.
            let _guard = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let connections = ConnectionLimiter::new(max_connections, max_connections * 3 / 4);
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    () = accept_loop(listener, Arc::new(routes), connections) => {}
                    _ = stopped => {}
                }
            });
            runtime.shutdown_background();
        });
        Ok(Self {
            address,
            thread: Some((stop, thread)),
        })
    }
}

impl Drop for HttpServer {
    /// Waits until the port is free, since a host may open another game at once.
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

async fn accept_loop(
    listener: TcpListener,
    routes: Arc<impl Routes>,
    connections: ConnectionLimiter,
) {
    loop {
        let Ok((stream, peer_address)) = listener.accept().await else {
            // Out of file handles, most likely, until some connections end.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let address = peer_address.ip().to_canonical();
        if let Ok(permit) = connections.try_acquire(Some(address)) {
            let peer = HttpPeer {
                address,
                _permit: Arc::new(permit),
            };
            let routes = routes.clone();
            tokio::spawn(async move { serve(stream, &*routes, &peer).await });
        }
    }
}

async fn serve(stream: TcpStream, routes: &impl Routes, peer: &HttpPeer) {
    // Small writes must not wait for the last to be acknowledged, least of all snapshots.
    let _ = stream.set_nodelay(true);
    let respond =
        service_fn(
            |request| async move { Ok::<_, Infallible>(routes.respond(request, peer).await) },
        );
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), respond)
        .with_upgrades();
    let mut connection = pin!(connection);
    if timeout(CONNECTION_TIMEOUT, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(CONNECTION_TIMEOUT, connection).await;
    }
}
