//! The live board's server, without a browser.

use crate::boards::ServingRepl;
use crate::boards::http::{self, Response};
use crate::common::{BINARY, Sandbox};
use serde_json::{Value, json};

struct Client {
    port: u16,
    token: String,
    terminal: ServingRepl,
}

impl Client {
    fn of(terminal: ServingRepl) -> Client {
        let (port, token) = http::port_and_token(&terminal.url);
        Client { port, token, terminal }
    }

    fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}", self.port)
    }

    fn send_with(&self, request: &str, headers: &[&str], body: &str) -> Response {
        http::send(self.port, &format!("{request}?token={}", self.token), headers, body).unwrap()
    }

    fn send(&self, request: &str, body: &str) -> Response {
        self.send_with(request, &[&self.host()], body)
    }

    fn state(&self) -> Value {
        self.send("GET /state", "").json()
    }

    fn act(&self, action: Value) -> Response {
        let body = json!({"action": action, "revision": self.state()["revision"]});
        self.send("POST /text", &body.to_string())
    }

    fn fen(&self) -> String {
        let state = self.state();
        let step = &state["game"]["steps"][state["cursor"].as_u64().unwrap() as usize];
        step["fen"].as_str().unwrap().to_owned()
    }

    /// Types a line in the terminal, and waits until it has been run.
    fn type_line(&mut self, line: &str) {
        self.terminal.type_line(&format!("{line}\nhelp flip"));
        self.terminal.read_until("For example: flip");
    }
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[test]
fn every_route_needs_the_token() {
    let client = Client::of(ServingRepl::repl());
    let other = Client::of(ServingRepl::repl()).token;
    assert!(client.token.len() == 32 && client.token != other);
    let body = json!({"action": {"move": "e2e4"}, "revision": client.state()["revision"]});
    let tokens = ["", &other, &client.token[..31]].map(|token| format!("?token={token}"));
    for route in ["GET /", "GET /state", "GET /files", "GET /game.pgn", "POST /text", "GET /other"]
    {
        for query in tokens.iter().map(String::as_str).chain([""]) {
            let request = format!("{route}{query}");
            let response = http::send(client.port, &request, &[&client.host()], &body.to_string());
            assert_eq!(response.unwrap().status, 403, "{request}");
        }
    }
    assert_eq!(client.fen(), START);
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_token() {
    let client = Client::of(ServingRepl::repl());
    let (host, port) = (client.host(), client.port);
    let status = |headers: &[&str]| client.send_with("GET /state", headers, "").status;
    assert_eq!(status(&[&host, &format!("Origin: http://127.0.0.1:{port}")]), 200);
    assert_eq!(status(&[&format!("Host: localhost:{port}")]), 200);
    assert_eq!(status(&[]), 403);
    assert_eq!(status(&["Host: 127.0.0.1"]), 403);
    assert_eq!(status(&[&format!("Host: localhost.example:{port}")]), 403);
    for origin in ["null", "http://other.example", "http://127.0.0.1:1"] {
        assert_eq!(status(&[&host, &format!("Origin: {origin}")]), 403, "{origin}");
    }
}

#[test]
fn large_requests_are_refused_and_the_server_goes_on() {
    let client = Client::of(ServingRepl::repl());
    assert_eq!(client.send("POST /text", &" ".repeat(1024 * 1024 + 1)).status, 413);
    let padding = format!("Padding: {}", "x".repeat(33_000));
    assert_eq!(client.send_with("GET /", &[&client.host(), &padding], "").status, 431);
    assert_eq!(client.fen(), START);
}

#[test]
fn no_action_carries_a_command_and_no_route_a_path() {
    let client = Client::of(ServingRepl::web("1. e4 *"));
    for action in [
        json!({"save": "out.pgn"}),
        json!({"move": "save out.pgn"}),
        json!({"move": "e7e5\nsave out.pgn"}),
        json!({"claim": "e7e5 --force"}),
        json!({"go": "1"}),
        json!({"drill": "game.pgn"}),
        json!({"open": "game.pgn"}),
        json!({"new": {"chess960": false, "bot": {"level": "engine", "side": "white"}}}),
    ] {
        assert_eq!(client.act(action.clone()).status, 400, "{action}");
    }
    assert!(client.act(json!({"paste": "save out.pgn"})).json()["refusal"].is_string());
    assert!(!client.terminal.sandbox.path("out.pgn").exists());
    for route in
        ["GET /../game.pgn", "GET /assets/live.js", "GET /text", "POST /action", "PUT /game.pgn"]
    {
        assert_eq!(client.send(route, "").status, 404, "{route}");
    }
}

#[test]
fn the_page_allows_nothing_from_outside() {
    let page = Client::of(ServingRepl::repl()).send("GET /", "");
    assert!(page.body.contains("default-src 'none'; script-src 'sha256-"));
    assert!(page.head.contains("frame-ancestors 'none'") && page.head.contains("no-store"));
}

#[test]
fn moves_cross_between_the_terminal_and_the_browser() {
    let mut client = Client::of(ServingRepl::repl());
    client.type_line("e4");
    assert_eq!(client.act(json!({"move": "c7c5"})).json()["refusal"], Value::Null);
    client.terminal.type_line("pgn");
    client.terminal.read_until("1. e4 c5 *");
    let download = client.send("GET /game.pgn", "");
    assert!(download.head.contains("attachment") && download.body.contains("1. e4 c5 *"));
}

#[test]
fn an_action_on_a_board_that_has_since_changed_is_refused() {
    let mut client = Client::of(ServingRepl::repl());
    let body = json!({"action": "resign", "revision": client.state()["revision"]});
    client.type_line("e4");
    let outcome = client.send("POST /text", &body.to_string()).json();
    assert!(outcome["refusal"].as_str().unwrap().contains("changed"));
    assert_eq!(outcome["state"]["game"]["result"], "*");
}

#[test]
fn any_move_of_a_variation_can_be_reached() {
    let client =
        Client::of(ServingRepl::web("1. e4 e5 2. Nf3 (2. f4 exf4 (2... d5 3. exd5)) 2... Ke3 *"));
    for step in [7, 0, 8, 5, 3, 6] {
        assert_eq!(client.act(json!({ "go": step })).json()["state"]["cursor"], step);
    }
    let outcome = client.act(json!({"go": 9})).json();
    assert!(outcome["refusal"].is_string() && outcome["state"]["cursor"] == 6, "{outcome}");
}

#[test]
fn a_king_step_and_castling_to_the_same_square_are_told_apart() {
    let mut client = Client::of(ServingRepl::repl());
    client.type_line("new 5k1r/8/8/8/8/8/8/5K1R w Hh - 0 1");
    let state = client.state();
    let named =
        |san| state["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == san).unwrap();
    assert_eq!(named("Kg1")["targets"], json!(["g1"]));
    assert_eq!(named("O-O+")["targets"], json!(["h1"]));
    client.act(json!({"move": named("O-O+")["uci"]}));
    assert!(client.fen().contains("/5RK1 b"));
}

#[test]
fn one_undo_takes_back_a_whole_form_or_paste() {
    let client = Client::of(ServingRepl::web("[White \"A\"]\n\n1. e4 $1 {note} e5 *"));
    client.act(json!({"go": 1}));
    let pgn = || client.send("GET /game.pgn", "").body;
    let before = pgn();
    for action in [
        json!({"annotate": {"comment": "other", "nags": [2, 14]}}),
        json!({"tags": [["White", ""], ["Site", "Here"], ["Result", "1-0"]]}),
        json!({"paste": "1... c5 2. Nf3 {Open.} d6"}),
        json!({"paste": "1. d4 d5 1-0"}),
        json!({"paste": "7k/8/8/8/8/8/8/KR6 w - - 0 1"}),
        json!({"move": "c7c5"}),
    ] {
        let revision = client.state()["revision"].clone();
        let body = json!({"action": action, "revision": revision, "confirmed": true});
        assert_eq!(client.send("POST /text", &body.to_string()).json()["refusal"], Value::Null);
        let after = pgn();
        assert_ne!(after, before, "{action}");
        for (button, expected) in [("undo", &before), ("redo", &after), ("undo", &before)] {
            client.act(json!(button));
            assert_eq!(pgn(), *expected, "{button} after {action}");
        }
    }
    let half_good = client.act(json!({"tags": [["Site", "Here"], ["Result", "won"]]})).json();
    assert!(half_good["refusal"].is_string() && pgn() == before, "{half_good}");
}

#[test]
fn only_the_pgn_files_of_the_folder_can_be_opened() {
    let client = Client::of(ServingRepl::web("1. e4 *"));
    let sandbox = &client.terminal.sandbox;
    for name in ["B.PGN", "notes.txt", ".hidden.pgn", "inner/a.pgn"] {
        sandbox.write(name, "1. d4 *");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("inner/a.pgn", sandbox.path("link.pgn")).unwrap();
    assert_eq!(client.send("GET /files", "").json(), json!(["B.PGN", "game.pgn"]));
    let whole = sandbox.path("B.PGN");
    for name in ["notes.txt", "inner/a.pgn", "link.pgn", "./B.PGN", whole.to_str().unwrap()] {
        assert!(client.act(json!({"open-file": name})).json()["refusal"].is_string(), "{name}");
    }
    assert_eq!(client.act(json!({"open-file": "B.PGN"})).json()["state"]["file"], "B.PGN");
}

#[test]
fn a_database_does_not_lead_the_page_into_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("here.pgn", "1. e4 *").write("archive/private.pgn", "1. d4 *");
    sandbox.run(&["index", "archive/private.pgn", "--db", "archive/games.db"]).exits(0);
    let mut command = sandbox.command(BINARY);
    command.args(["web", "--db", "archive/games.db"]);
    let client = Client::of(ServingRepl::serving(command, sandbox));
    assert_eq!(client.send("GET /files", "").json(), json!(["here.pgn"]));
    client.act(json!({"move": "c2c4"}));
    client.act(json!("save"));
    assert!(client.terminal.sandbox.read("game.pgn").ends_with("1. c4 *\n"));
}

#[test]
#[cfg(unix)]
fn a_save_that_fails_keeps_the_file_and_the_work() {
    let pgn = "[White \"A\"]\n\n1. e4 *\n\n".repeat(50);
    for (terminal, name, cause) in [
        (ServingRepl::on_full_disk(&pgn), "game.pgn", "too large"),
        (ServingRepl::in_read_only_folder(&pgn), "shelf/game.pgn", "ermission"),
    ] {
        let client = Client::of(terminal);
        client.act(json!({"annotate": {"comment": "Mine.", "nags": []}}));
        let outcome = client.act(json!("save")).json();
        assert!(outcome["refusal"].as_str().unwrap().contains(cause), "{}", outcome["refusal"]);
        assert_eq!(outcome["remedies"], json!(["download"]));
        assert_eq!(outcome["state"]["unsaved"], true);
        assert!(client.send("GET /game.pgn", "").body.contains("{Mine.}"));
        assert_eq!(client.terminal.sandbox.read(name), pgn);
        let path = client.terminal.sandbox.path(name);
        let beside = path.parent().unwrap().read_dir().unwrap().flatten();
        assert_eq!(beside.filter(|entry| entry.path().is_file()).count(), 1);
    }
}
