//! A limit on the bytes that are read from a client.
//!
//! The limits on messages are not enough, because a message may come in any number of empty fragments.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::Instant;

/// Twice what a client sends when every input packet is full.
const BYTES_PER_SECOND: f64 = 65_536.0;
const INITIAL_TOKENS: f64 = 32_768.0;
/// Room for all that an outage holds back.
const MAX_TOKENS: f64 = 8.0 * BYTES_PER_SECOND;

/// A stream whose reads fail with [`ErrorKind::QuotaExceeded`] past a token bucket of bytes.
pub struct MeteredStream {
    stream: TcpStream,
    /// The bytes that may be read now.
    tokens: f64,
    read_at: Instant,
}

impl MeteredStream {
    pub fn new(stream: TcpStream) -> Self {
        Self {
            stream,
            tokens: INITIAL_TOKENS,
            read_at: Instant::now(),
        }
    }
}

impl AsyncRead for MeteredStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(context, buffer))?;
        let now = Instant::now();
        let earned = BYTES_PER_SECOND * (now - self.read_at).as_secs_f64();
        self.tokens =
            (self.tokens + earned).min(MAX_TOKENS) - (buffer.filled().len() - before) as f64;
        self.read_at = now;
        if self.tokens < 0.0 {
            return Poll::Ready(Err(ErrorKind::QuotaExceeded.into()));
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for MeteredStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
