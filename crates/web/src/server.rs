//! Listens on loopback, and bounds what a connection can take.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;

use super::guard::Guard;
use super::router::{OnReply, Response, Router, plain};
use plycheck_session::Session;

/// Browsers send every local server the cookies of all the others, so there is room for those.
const MOST_HEADER_BYTES: usize = 32 * 1024;
const MOST_BODY_BYTES: usize = 1024 * 1024;
const MOST_CONNECTIONS: usize = 64;
/// How long the head of a request, and then its body, may take to arrive.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Why the board cannot be served.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The port is taken or forbidden.
    #[error("cannot listen on port {0}: {1}")]
    Port(u16, io::Error),
    /// The system has no random numbers to give.
    #[error("cannot make a random token: {0}")]
    Token(getrandom::Error),
    /// The server's thread or its socket cannot be set up.
    #[error("cannot start the server: {0}")]
    Start(#[from] io::Error),
}

/// A live board. It is served until the program ends.
#[derive(Debug)]
pub struct Server {
    url: String,
}

impl Server {
    /// Serves `session` on background threads; port 0 takes any that is free. `on_reply` is
    /// called, with the session unlocked, after each action of the browser that was carried out.
    pub fn start(
        session: Arc<Mutex<Session>>,
        port: u16,
        on_reply: OnReply,
    ) -> Result<Server, ServeError> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| ServeError::Port(port, error))?;
        listener.set_nonblocking(true)?;
        let guard = Guard::new(listener.local_addr()?.port()).map_err(ServeError::Token)?;
        let url = guard.url();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _context = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let router = Arc::new(Router::new(session, on_reply));
        let serve = move || runtime.block_on(accept(listener, Arc::new(guard), router));
        std::thread::Builder::new().name("web".into()).spawn(serve)?;
        Ok(Server { url })
    }

    /// The address to open, with its token.
    pub fn url(&self) -> String {
        self.url.clone()
    }
}

async fn accept(listener: tokio::net::TcpListener, guard: Arc<Guard>, router: Arc<Router>) {
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIMEOUT).max_header_size(MOST_HEADER_BYTES);
    while let Ok(permit) = room.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // A lack of file descriptors passes; asking again at once would only spin.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let (guard, router) = (guard.clone(), router.clone());
        let service = service_fn(move |request| {
            let (guard, router) = (guard.clone(), router.clone());
            async move { Ok::<_, Infallible>(answer(request, &guard, router).await) }
        });
        let connection = http.serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move {
            // A connection that breaks concerns nobody but its client.
            let _ = connection.await;
            drop(permit);
        });
    }
}

async fn answer(request: Request<Incoming>, guard: &Guard, router: Arc<Router>) -> Response {
    let (head, body) = request.into_parts();
    if let Err(reason) = guard.admit(&head) {
        return plain(StatusCode::FORBIDDEN, reason);
    }
    let body = Limited::new(body, MOST_BODY_BYTES).collect();
    let body = match tokio::time::timeout(TIMEOUT, body).await {
        Ok(Ok(body)) => body.to_bytes(),
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            return plain(StatusCode::PAYLOAD_TOO_LARGE, "The request is too large.");
        }
        Ok(Err(_)) => return plain(StatusCode::BAD_REQUEST, "The request is incomplete."),
        Err(_) => return plain(StatusCode::REQUEST_TIMEOUT, "The request took too long."),
    };
    // The session may be busy with a long command from the terminal.
    let response = tokio::task::spawn_blocking(move || router.respond(&head, &body)).await;
    response.unwrap_or_else(|_| plain(StatusCode::INTERNAL_SERVER_ERROR, "The request failed."))
}
