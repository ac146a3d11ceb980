//! The routes: the page, the state, the files nearby, an action and the PGN.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use http_body_util::Full;
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::http::request::Parts;
use serde::Serialize;

use super::feedback::Feedback;
use super::guard::parameter;
use super::perform::ActionRequest;
use super::state::BoardState;
use crate::picture::page::{Page, assets};
use plycheck_pgn::write::Style;
use plycheck_session::{Reply, Session};

pub(super) type Response = hyper::Response<Full<Bytes>>;
pub(super) type OnReply = Box<dyn Fn(&Reply) + Send + Sync>;

const TEXT: &str = "text/plain; charset=utf-8";

pub(super) struct Router {
    session: Arc<Mutex<Session>>,
    on_reply: OnReply,
    page: Bytes,
}

#[derive(Serialize)]
struct ActionResponse {
    state: BoardState,
    #[serde(flatten)]
    feedback: Feedback,
}

impl Router {
    pub fn new(session: Arc<Mutex<Session>>, on_reply: OnReply) -> Router {
        let page = Page {
            title: "plycheck",
            body: include_str!("../assets/live/page.html"),
            style: include_str!("../assets/live/page.css"),
            scripts: assets!(
                "live": "connection.js", "second-click.js", "drafts.js", "dialogs.js", "actions.js",
                "move-input.js", "pocket-input.js", "controls.js",
                "explorer.js", "lookup.js", "engine.js", "game-list.js", "files.js", "editing.js", "exercise.js",
                "panel.js", "new-game.js", "setup.js", "sheet.js", "main.js"
            ),
            connects_to: "'self'",
        };
        Router { session, on_reply, page: page.frame().concat().into() }
    }

    pub fn respond(&self, request: &Parts, body: &[u8]) -> Response {
        match (request.method.as_str(), request.uri.path()) {
            ("GET", "/") => response("text/html; charset=utf-8", self.page.clone()),
            ("GET", "/state") => self.state(parameter(request, "since")),
            ("GET", "/files") => json(&self.session().files_nearby()),
            ("GET", "/game.pgn") => self.download(),
            ("POST", "/text") => match serde_json::from_slice(body) {
                Ok(request) => self.act(&request),
                Err(error) => plain(StatusCode::BAD_REQUEST, &format!("No such action: {error}")),
            },
            _ => plain(StatusCode::NOT_FOUND, "There is nothing here."),
        }
    }

    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn state(&self, since: Option<&str>) -> Response {
        let mut session = self.session();
        let message = session.refresh();
        let is_known = since.and_then(|revision| revision.parse().ok()) == Some(session.revision());
        let state = (!is_known).then(|| BoardState::of(&mut session));
        drop(session);
        if !message.parts.is_empty() {
            (self.on_reply)(&message);
        }
        state.map_or_else(|| plain(StatusCode::NO_CONTENT, ""), |state| json(&state))
    }

    fn download(&self) -> Response {
        let pgn = Style::AS_WRITTEN.pgn(self.session().game()) + "\n";
        let mut response = response("application/x-chess-pgn; charset=utf-8", pgn);
        let attachment = HeaderValue::from_static("attachment; filename=\"game.pgn\"");
        response.headers_mut().insert(header::CONTENT_DISPOSITION, attachment);
        response
    }

    fn act(&self, request: &ActionRequest) -> Response {
        let mut session = self.session();
        let answer = request.perform(&mut session);
        let state = BoardState::of(&mut session);
        drop(session);
        if let Some(reply) = answer.as_ref().ok().filter(|_| request.concerns_terminal()) {
            (self.on_reply)(reply);
        }
        json(&ActionResponse { state, feedback: Feedback::of(request, &answer) })
    }
}

fn response(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // The rest of the policy is in the page; this part only counts in a header.
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
    ];
    let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}

fn json(value: &impl Serialize) -> Response {
    match serde_json::to_vec(value) {
        Ok(json) => response("application/json", json),
        Err(error) => plain(StatusCode::INTERNAL_SERVER_ERROR, &error.to_string()),
    }
}

pub(super) fn plain(status: StatusCode, text: &str) -> Response {
    let mut response = response(TEXT, text.to_owned());
    *response.status_mut() = status;
    response
}
