//! A live board in the browser, as a second front end to a session.
