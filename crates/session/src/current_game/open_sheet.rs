//! A scoresheet that is being checked, as the history keeps it.

use std::sync::Arc;

use plycheck_pgn::scoresheet::{Transcriber, Transcription};

/// The sheets with the answers so far, and their reading.
pub(crate) struct OpenSheet {
    pub transcriber: Transcriber,
    pub reading: Transcription,
}

impl OpenSheet {
    pub fn read(transcriber: Transcriber) -> Arc<OpenSheet> {
        Arc::new(OpenSheet { reading: transcriber.read(), transcriber })
    }
}
