//! Whose progress a command works with.

use clap::Args;
use plycheck_study::training::{ProgressError, ProgressStore};

use crate::settings::state_folder;

#[derive(Args)]
pub struct PupilChoice {
    /// Work with this pupil's progress in training, and not with your own
    #[arg(long, value_name = "NAME", value_parser = pupil_name)]
    pub pupil: Option<String>,
}

pub fn pupil_name(text: &str) -> Result<String, &'static str> {
    Some(text.trim()).filter(|name| !name.is_empty()).map(str::to_owned).ok_or("it is empty")
}

impl PupilChoice {
    pub fn store(&self) -> Result<ProgressStore, ProgressError> {
        Ok(ProgressStore::open(state_folder().as_deref())?.for_pupil(self.pupil.as_deref()))
    }
}
