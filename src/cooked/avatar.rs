//! The constraints, and what a VRM file says of its avatar.

use glam::Vec3;

use super::bytes::{Sink, Source};
use crate::avatar::description::{ExpressionRules, LookAt, MorphBind, Override, RangeMap, Vrm};
use crate::error::Error;
use crate::rigging::constraints::Rule;
use crate::rigging::{Constraint, Constraints};
use crate::skeleton::Skeleton;

pub(super) fn write_constraints(sink: &mut Sink, constraints: &Constraints) {
    sink.list(constraints.all(), |sink, bound| {
        sink.index(bound.node)
            .index(bound.source)
            .plain(bound.weight);
        match bound.rule {
            Rule::Roll(axis) => sink.plain(0_u8).plain(axis),
            Rule::Aim(axis) => sink.plain(1_u8).plain(axis),
            Rule::Rotation => sink.plain(2_u8).plain(Vec3::ZERO),
        };
    });
}

pub(super) fn read_constraints(
    source: &mut Source<'_>,
    skeleton: &Skeleton,
) -> Result<Constraints, Error> {
    let constraints = source.list(|source| {
        let node = source.index()?;
        let from = source.index()?;
        let weight = source.float()?;
        let rule =
            source.choice::<fn(Vec3) -> Rule>(&[Rule::Roll, Rule::Aim, |_| Rule::Rotation])?;
        Ok(Constraint::new(node, from, rule(source.floats()?.into())).with_weight(weight))
    })?;
    Constraints::new(skeleton, constraints)
}

pub(super) fn write_vrm(sink: &mut Sink, vrm: &Vrm) {
    sink.flag(vrm.is_legacy).flag(vrm.faces_back);
    sink.list(&vrm.meta, |sink, (key, value)| {
        _ = sink.text(key).text(value)
    });
    sink.list(&vrm.bones, |sink, (bone, node)| {
        _ = sink.text(bone).index(*node)
    });
    sink.list(&vrm.first_person, |sink, (node, view)| {
        _ = sink.index(*node).text(view)
    });
    sink.list(&vrm.expressions, |sink, rules| {
        sink.flag(rules.is_binary);
        for effect in rules.overrides {
            sink.choice(&Override::ALL, effect);
        }
        sink.list(&rules.morphs, |sink, bind| {
            _ = sink.index(bind.node).index(bind.index).plain(bind.weight)
        });
    });
    sink.list(vrm.look_at, |sink, look_at| {
        sink.flag(look_at.by_expression).plain(look_at.origin);
        sink.plain(look_at.ranges.map(|range| [range.input, range.output]));
    });
}

pub(super) fn read_vrm(source: &mut Source<'_>, skeleton: &Skeleton) -> Result<Vrm, Error> {
    let vrm = Vrm {
        is_legacy: source.flag()?,
        faces_back: source.flag()?,
        meta: source.list(|source| Ok((source.text()?.to_owned(), source.text()?.to_owned())))?,
        bones: source.list(|source| Ok((source.text()?.to_owned(), source.index()?)))?,
        first_person: source.list(|source| Ok((source.index()?, source.text()?.to_owned())))?,
        expressions: source.list(read_expression)?,
        look_at: source.optional(read_look_at)?,
    };
    vrm.check(skeleton)?;
    Ok(vrm)
}

fn read_expression(source: &mut Source<'_>) -> Result<ExpressionRules, Error> {
    Ok(ExpressionRules {
        is_binary: source.flag()?,
        overrides: [
            source.choice(&Override::ALL)?,
            source.choice(&Override::ALL)?,
            source.choice(&Override::ALL)?,
        ],
        morphs: source.list(|source| {
            Ok(MorphBind {
                node: source.index()?,
                index: source.index()?,
                weight: source.float()?,
            })
        })?,
    })
}

fn read_look_at(source: &mut Source<'_>) -> Result<LookAt, Error> {
    let by_expression = source.flag()?;
    let origin = source.floats()?.into();
    let mut range = || {
        source
            .floats()
            .map(|[input, output]| RangeMap { input, output })
    };
    Ok(LookAt {
        by_expression,
        origin,
        ranges: [range()?, range()?, range()?, range()?],
    })
}
