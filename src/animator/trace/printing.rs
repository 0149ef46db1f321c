//! A trace as text. Control characters in names are escaped.

use std::fmt;

use super::playing::{ChangeTrace, LayerTrace, MotionTrace, Reading, Trace};

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for parameter in &self.parameters {
            writeln!(
                f,
                "{}: {}",
                parameter.name.escape_debug(),
                parameter.reading
            )?;
        }
        self.layers
            .iter()
            .try_for_each(|layer| write_layer(f, layer))
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Float { now, target } if now == target => write!(f, "{now}"),
            Self::Float { now, target } => write!(f, "{now:.3}, on its way to {target}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Trigger(is_set) => f.write_str(if is_set { "set" } else { "clear" }),
        }
    }
}

impl fmt::Display for ChangeTrace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(from) = &self.from {
            write!(f, "from {from:?} at {:.2} s ", self.left_at)?;
        }
        write!(f, "to {:?}: {}", self.to, self.reason)
    }
}

fn write_layer(f: &mut fmt::Formatter<'_>, layer: &LayerTrace) -> fmt::Result {
    writeln!(f, "layer {:?}, weight {:.2}", layer.name, layer.weight)?;
    for (kind, motions) in [("state", &layer.states), ("action", &layer.actions)] {
        for MotionTrace {
            name,
            weight,
            time,
            duration,
            clips,
            ..
        } in motions
        {
            writeln!(
                f,
                "  {kind} {name:?}, weight {weight:.2}, at {time:.2} of {duration:.2} s"
            )?;
            for clip in clips {
                writeln!(
                    f,
                    "    clip {:?}, weight {:.2}, at {:.2} s",
                    clip.name, clip.weight, clip.time
                )?;
            }
        }
    }
    if !layer.open_windows.is_empty() {
        writeln!(f, "  open windows {:?}", layer.open_windows)?;
    }
    if layer.inertia_left > 0.0 {
        writeln!(f, "  inertia for {:.2} s more", layer.inertia_left)?;
    }
    layer
        .changes
        .iter()
        .try_for_each(|change| writeln!(f, "  {change}"))
}
