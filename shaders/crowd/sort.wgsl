// One step of a bitonic sort, which puts the blended lists in order from far to near. Every
// comparison points the same way, so a list of any length needs no padding.

@group(0) @binding(1) var<storage, read_write> records: Records;
@group(0) @binding(2) var<storage, read> list_lengths: array<u32>;
// In x, the bits in which the places of two instances differ if this step compares them.
@group(0) @binding(3) var<uniform> partner_bits: vec4u;

// The bits of a number that is not negative rise as it does.
fn distance_bits(instance: vec4u) -> u32 {
    return records.words[records.characters + CHARACTER_WORDS * instance.x + 6u].w;
}

// The character's index breaks a tie, so that no trace is left of the order that culling gave.
fn comes_before(a: vec4u, b: vec4u) -> bool {
    let own = distance_bits(a);
    let other = distance_bits(b);
    return own > other || (own == other && a.x < b.x);
}

@compute @workgroup_size(64)
fn sort(@builtin(global_invocation_id) id: vec3u) {
    let partner = id.x ^ partner_bits.x;
    for (var level = 0u; level < LEVELS; level++) {
        let list = frame.first_blended_list + id.y * LEVELS + level;
        if id.x < partner && partner < list_lengths[list] {
            let first = list * frame.capacity;
            let earlier = records.words[first + id.x];
            let later = records.words[first + partner];
            if comes_before(later, earlier) {
                records.words[first + id.x] = later;
                records.words[first + partner] = earlier;
            }
        }
    }
}
