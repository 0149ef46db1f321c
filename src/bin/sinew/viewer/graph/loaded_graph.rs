use std::rc::Rc;

use sinew::CharacterDef;
use sinew::animator::trace::Outline;

/// A graph with its rig set-up, and what is worked out about it once.
pub struct LoadedGraph {
    pub definition: CharacterDef,
    pub outline: Outline,
    pub warnings: Vec<sinew::Error>,
}

impl LoadedGraph {
    pub fn new(definition: CharacterDef) -> Rc<Self> {
        let outline = definition.graph().outline();
        Rc::new(Self {
            warnings: definition.graph().warnings(),
            outline,
            definition,
        })
    }
}
