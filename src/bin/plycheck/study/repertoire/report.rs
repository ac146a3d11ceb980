//! What `repertoire` has to say about one side's lines.

use plycheck::Position;
use plycheck_study::repertoire::{Coverage, Departure, PositionId, Repertoire, UnsoundMove};
use plycheck_study::training::Workload;

/// All that was found out. What was not asked for is `None`.
pub struct RepertoireReport {
    pub repertoire: Repertoire,
    pub workload: Option<Workload>,
    pub coverage: Option<Coverage>,
    pub departures: Option<Vec<Departure>>,
    /// With the engine that found them.
    pub unsound: Option<(String, Vec<UnsoundMove>)>,
}

impl RepertoireReport {
    pub fn expected(&self, position_id: PositionId, position: &Position) -> Vec<String> {
        self.repertoire.moves(position_id).map(|mv| position.san(mv)).collect()
    }
}
