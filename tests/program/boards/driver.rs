//! Headless Chromium and Firefox, driven through WebDriver with real pointer and key events.

use std::cell::Cell;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::http;

// WebDriver's codes for keys.
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const END: &str = "\u{e010}";
pub const HOME: &str = "\u{e011}";
pub const LEFT: &str = "\u{e012}";
pub const UP: &str = "\u{e013}";
pub const RIGHT: &str = "\u{e014}";
pub const DOWN: &str = "\u{e015}";

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
    folder: TempDir,
    has_devtools: bool,
    /// When a pointer was last pressed, and whether that was on the board.
    last_press: Cell<(Instant, bool)>,
}

/// A little more than the time in which the live page takes two presses for a double click.
const BETWEEN_CLICKS: Duration = Duration::from_millis(520);

/// The first of these programs that is installed.
fn on_path(programs: &[&str]) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let places = |program| std::env::split_paths(&path).map(move |folder| folder.join(program));
    let found = programs.iter().flat_map(places).find(|place| place.is_file());
    found.unwrap_or_else(|| panic!("{} is not on PATH", programs[0]))
}

/// Chromium's sandbox refuses to start for root.
fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n")
}

fn down_and_up() -> [Value; 2] {
    ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0}))
}

impl Browser {
    pub fn chromium() -> Browser {
        let mut browser = Browser::driven_by("chromedriver", "successfully on port ");
        let profile =
            format!("--user-data-dir={}", browser.folder.path().join("profile").display());
        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-first-run",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            &profile,
        ];
        arguments.extend(is_root().then_some("--no-sandbox"));
        browser.begin(json!({
            "goog:chromeOptions": {"binary": on_path(&["chromium"]), "args": arguments},
            "goog:loggingPrefs": {"browser": "ALL"},
        }));
        browser.has_devtools = true;
        browser.resize(1280, 800);
        browser
    }

    pub fn firefox() -> Browser {
        let mut browser = Browser::driven_by("geckodriver", "Listening on 127.0.0.1:");
        browser.begin(json!({"moz:firefoxOptions": {
            "binary": on_path(&["firefox-esr", "firefox"]),
            "args": ["--headless", "--width=1280", "--height=900"],
            "prefs": {
                "network.dns.disabled": true,
                "network.captive-portal-service.enabled": false,
                "network.connectivity-service.enabled": false,
            },
        }}));
        browser
    }

    /// Starts a driver, which prints `announcement` before its port.
    fn driven_by(program: &str, announcement: &str) -> Browser {
        let mut command = Command::new(on_path(&[program]));
        command.arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut driver = command.spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| line.split_once(announcement)?.1.trim_end_matches('.').parse().ok());
        std::thread::spawn(move || lines.count());
        let (port, folder) = (port.expect("the driver names its port"), TempDir::new().unwrap());
        let last_press = Cell::new((Instant::now(), false));
        Browser {
            driver,
            port,
            session: "/session".into(),
            folder,
            has_devtools: false,
            last_press,
        }
    }

    fn begin(&mut self, capabilities: Value) {
        let started = self.post("", json!({"capabilities": {"alwaysMatch": capabilities}}));
        self.session = format!("/session/{}", started["sessionId"].as_str().unwrap());
    }

    /// Gives Chromium the screen of a computer or, if it is small, of a phone.
    pub fn resize(&self, width: u32, height: u32) {
        let mobile = width.min(height) < 500;
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile});
        self.devtools("Emulation.setDeviceMetricsOverride", screen);
    }

    fn send(&self, method: &str, path: &str, body: &str) -> std::io::Result<http::Response> {
        let host = format!("Host: 127.0.0.1:{}", self.port);
        http::send(self.port, &format!("{method} {}{path}", self.session), &[&host], body)
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let response = self.send("POST", path, &body.to_string()).unwrap();
        assert_eq!(response.status, 200, "{path} {body}: {}", response.body);
        response.json()["value"].take()
    }

    fn devtools(&self, command: &str, parameters: Value) {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters}));
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    pub fn open_page(&self, html: &[u8]) {
        let path = self.folder.path().join("page.html");
        std::fs::write(&path, html).unwrap();
        self.open(&format!("file://{}", path.display()));
    }

    pub fn reload(&self) {
        self.post("/refresh", json!({}));
    }

    /// Lays the page out for `print` or for the `screen`.
    pub fn medium(&self, medium: &str) {
        self.devtools("Emulation.setEmulatedMedia", json!({ "media": medium }));
    }

    pub fn prefer(&self, scheme: &str) {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        self.devtools("Emulation.setEmulatedMedia", features);
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// Waits until the text that `expression` gives holds `wanted`.
    #[track_caller]
    pub fn expect(&self, expression: &str, wanted: &str) {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            let found = self.evaluate(&format!("String({expression})"));
            if found.as_str().unwrap().contains(wanted) {
                return;
            }
            assert!(Instant::now() < deadline, "{expression} is {found}, without {wanted:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn expect_text(&self, selector: &str, wanted: &str) {
        self.expect(&format!("document.querySelector({selector:?})?.innerText"), wanted);
    }

    #[track_caller]
    pub fn expect_position(&self, fen: &str) {
        self.expect("document.getElementById('board').dataset.fen", fen);
    }

    pub fn count(&self, selector: &str) -> u64 {
        self.evaluate(&format!("document.querySelectorAll({selector:?}).length")).as_u64().unwrap()
    }

    /// Whether an element shows whole: in the window, and in every pane that it lies in.
    pub fn shows(&self, selector: &str) -> bool {
        let script = "const found = document.querySelector(arguments[0]);
            const box = found.getBoundingClientRect();
            let fits = box.height > 0 && box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
            for (let pane = found.parentElement; pane; pane = pane.parentElement) {
              const outer = pane.getBoundingClientRect();
              const clips = getComputedStyle(pane).overflowY !== 'visible';
              fits &&= !clips || (box.top >= outer.top - 1 && box.bottom <= outer.bottom + 1);
            }
            return fits;";
        self.post("/execute/sync", json!({"script": script, "args": [selector]})) == true
    }

    /// A pointer's move to the middle of an element, which is brought into view first.
    fn reach(&self, selector: &str) -> Value {
        let element = self.post("/element", json!({"using": "css selector", "value": selector}));
        let script = "arguments[0].scrollIntoView({block: 'nearest'})";
        self.post("/execute/sync", json!({"script": script, "args": [element]}));
        json!({"type": "pointerMove", "origin": element, "x": 0, "y": 0})
    }

    /// Carries out the actions of a `mouse` or a `touch`, which start on the element `first`.
    fn point(&self, pointer: &str, first: &str, actions: impl FnOnce() -> Value) {
        let (is_on_board, (then, was_on_board)) =
            (first.starts_with("[data-square"), self.last_press.get());
        if !(is_on_board && was_on_board) {
            std::thread::sleep(BETWEEN_CLICKS.saturating_sub(then.elapsed()));
        }
        let source = json!({
            "type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}, "actions": actions(),
        });
        self.post("/actions", json!({"actions": [source]}));
        self.last_press.set((Instant::now(), is_on_board));
    }

    /// Presses a `mouse` or a `touch` on one element and lets go on another, or on the same.
    pub fn drag(&self, pointer: &str, from: &str, to: &str) {
        let [down, up] = down_and_up();
        self.point(pointer, from, || json!([self.reach(from), down, self.reach(to), up]));
    }

    pub fn click(&self, selector: &str) {
        self.drag("mouse", selector, selector);
    }

    /// A double click of a `mouse`, or a double tap of a `touch`.
    pub fn press_twice(&self, pointer: &str, selector: &str) {
        let ([down, up], pause) = (down_and_up(), json!({"type": "pause", "duration": 100}));
        self.point(pointer, selector, || json!([self.reach(selector), down, up, pause, down, up]));
    }

    pub fn focus(&self, selector: &str) {
        self.evaluate(&format!("document.querySelector({selector:?}).focus()"));
    }

    /// Types in a field, in place of what it holds.
    pub fn fill(&self, selector: &str, text: &str) {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().and_then(|found| found.values().next()?.as_str()).unwrap();
        self.post(&format!("/element/{id}/clear"), json!({}));
        self.post(&format!("/element/{id}/value"), json!({ "text": text }));
    }

    pub fn tap(&self, selector: &str) {
        self.drag("touch", selector, selector);
    }

    pub fn press(&self, keys: &[&str]) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions: Vec<Value> = keys.iter().flat_map(stroke).collect();
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}),
        );
    }

    /// Script errors and breaches of the page's policy both end up in the console. Only Chromium's
    /// driver reads it.
    #[track_caller]
    pub fn assert_quiet_console(&self) {
        if self.has_devtools {
            let log = self.post("/se/log", json!({"type": "browser"}));
            // A page goes on asking a program that its test has ended.
            let is_unanswered = |entry: &&Value| {
                entry["message"]
                    .as_str()
                    .is_some_and(|it| it.contains("/state?") && it.contains("net::ERR_"))
            };
            assert_eq!(log.as_array().unwrap().iter().find(|entry| !is_unanswered(entry)), None);
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.send("DELETE", "", "");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
