//! The user properties of nodes.

use super::bytes::{PLACE, Sink, Source};
use crate::asset::{UserProperty, UserValue};
use crate::error::{Error, require};

const KINDS: [u8; 3] = [0, 1, 2];

pub(super) fn write(sink: &mut Sink, properties: &[UserProperty]) {
    sink.list(properties, |sink, property| {
        sink.index(property.node).text(&property.name);
        match &property.value {
            UserValue::Flag(flag) => sink.choice(&KINDS, 0).flag(*flag),
            UserValue::Numbers(numbers) => sink.choice(&KINDS, 1).array(numbers),
            UserValue::Text(text) => sink.choice(&KINDS, 2).text(text),
        };
    });
}

pub(super) fn read(source: &mut Source<'_>, node_count: usize) -> Result<Vec<UserProperty>, Error> {
    source.list(|source| {
        let node = source.index()?;
        require!(
            node < node_count,
            PLACE,
            "a user property is of a node that does not exist"
        );
        let name = source.text()?.to_owned();
        let value = match source.choice(&KINDS)? {
            0 => UserValue::Flag(source.flag()?),
            1 => UserValue::Numbers(source.array()?),
            _ => UserValue::Text(source.text()?.to_owned()),
        };
        Ok(UserProperty { node, name, value })
    })
}
