//! An avatar's name and licence.

use serde_json::{Value, json};

use crate::avatar::description::Vrm;
use crate::export::document::Output;
use crate::export::paths::push;

/// The keys of VRM 0.x that only changed their names.
const RENAMED: [(&str, &str); 5] = [
    ("title", "name"),
    ("version", "version"),
    ("author", "authors"),
    ("contactInformation", "contactInformation"),
    ("reference", "references"),
];
/// A key and a value of VRM 0.x, and what they grant in 1.0. What is not granted takes that version's
/// default, which is the strictest.
const GRANTS: [(&str, &str, &str, &str); 5] = [
    (
        "allowedUserName",
        "Everyone",
        "avatarPermission",
        "everyone",
    ),
    (
        "allowedUserName",
        "ExplicitlyLicensedPerson",
        "avatarPermission",
        "onlySeparatelyLicensedPerson",
    ),
    (
        "violentUssageName",
        "Allow",
        "allowExcessivelyViolentUsage",
        "true",
    ),
    (
        "sexualUssageName",
        "Allow",
        "allowExcessivelySexualUsage",
        "true",
    ),
    (
        "commercialUssageName",
        "Allow",
        "commercialUsage",
        "personalProfit",
    ),
];

pub(super) fn meta_json(vrm: &Vrm, document: &mut Output) -> Value {
    let given = vrm
        .meta
        .iter()
        .map(|(key, value)| (key.as_str(), value.as_str()));
    let mut json = json!({"name": "unnamed", "licenseUrl": "https://vrm.dev/licenses/1.0/"});
    if vrm.is_legacy {
        let link = |wanted: &str| {
            given
                .clone()
                .find(|&(key, _)| key == wanted)
                .map(|(_, link)| link)
        };
        let link = link("otherLicenseUrl").or(link("otherPermissionUrl"));
        for (key, value) in given.clone() {
            match key {
                "otherLicenseUrl" | "otherPermissionUrl" if Some(value) == link => {
                    set(&mut json, "otherLicenseUrl", value)
                }
                "licenseName" if value == "Other" && link.is_some() => {}
                _ => migrate(&mut json, key, value),
            }
        }
        document.warn("VRM 0.x becomes 1.0: the avatar is turned to face +z, and its licence is restated, more strictly where the terms differ. Check that before you share the file");
    } else {
        given.for_each(|(key, value)| set(&mut json, key, value));
    }
    if json.get("authors").is_none() {
        set(&mut json, "authors", "unknown");
    }
    json
}

fn set(json: &mut Value, key: &str, value: &str) {
    match (key, value.parse::<bool>()) {
        ("authors" | "references", _) => _ = push(&mut json[key], json!(value)),
        (_, Ok(flag)) if key.starts_with("allow") => json[key] = json!(flag),
        _ => json[key] = json!(value),
    }
}

fn migrate(json: &mut Value, key: &str, value: &str) {
    if let Some((_, new)) = RENAMED.iter().find(|(old, _)| *old == key) {
        set(json, new, value);
    } else if let Some((.., new, granted)) = GRANTS
        .iter()
        .find(|&&(old_key, old_value, ..)| (old_key, old_value) == (key, value))
    {
        set(json, new, granted);
    } else if ["licenseName", "otherPermissionUrl"].contains(&key) {
        // VRM 1.0 has no place for these, and they must not be lost.
        let before = json["copyrightInformation"]
            .as_str()
            .map_or(String::new(), |text| format!("{text}; "));
        json["copyrightInformation"] = json!(format!("{before}{key}: {value}"));
    }
}
