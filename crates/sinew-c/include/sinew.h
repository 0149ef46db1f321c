// Sinew, a skeletal-animation runtime. Its licence is MIT or Apache-2.0.
//
// Load a SinewDefinition, and upload its SinewModel. Spawn SinewCharacters in a SinewSet. In each frame, direct them, call
// sinew_set_update, and draw with sinew_set_palettes.
//
// Space is glTF's: right-handed, with y up, and characters face +z. Angles are in radians, times in seconds, and texts in UTF-8.
//
// Errors
//   Every call that can fail returns a SinewStatus. A pointer may be null only where that is said, or with a count of 0. A handle,
//   a count or a pointer that a failed call was to give is zero.
//
// Handles
//   They are small values, to be copied freely. One whose object has gone, or one of zeros, is an error. It never comes to name
//   another object, except as a restored set hands out again the characters' handles that it did after the save.
//   Free each definition and each set, in any order. A character goes with its set.
//
// Pointers
//   Sinew keeps no pointer that it is given after the call returns. What it points you to is its own: do not change or free it.
//   Each such call says how long that lasts, which is never longer than its set or its definition.
//   A call with a "counted buffer" gives the count that it needs even when it returns SINEW_ERROR_SIZE. To ask only for that, pass
//   a null buffer with a capacity of 0.
//
// Threads
//   Any thread may call, and different sets may be used at once, so a job system gives each job a set.
//   These calls only read, and may run together on one set or one definition:
//     sinew_definition_*, except sinew_definition_free
//     sinew_character_get_*, sinew_character_save and sinew_set_get_characters
//   Any other call on a set or on one of its characters needs that set to itself. If it does not have it, one of the calls returns
//   SINEW_ERROR_BUSY; none waits, and nothing is harmed. Any number of sets may use a definition at once.
//   The ground is called on the caller's thread, unless the library was built with the feature `parallel`. A large set then shares
//   its work among a pool of threads, which call the ground at once.

#ifndef SINEW_H
#define SINEW_H

// Made from the library's sources by `cargo run --manifest-path tools/c-header/Cargo.toml`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SINEW_VERSION "0.1.0"

// What a call returns. After anything but `SINEW_OK`, `sinew_last_error` says why, and nothing has changed.
typedef enum {
    // It worked.
    SINEW_OK = 0,
    // A pointer is null, a text is not UTF-8, or a number is out of range or not finite.
    SINEW_ERROR_ARGUMENT = 1,
    // A handle was never made, or what it named has been freed or removed.
    SINEW_ERROR_HANDLE = 2,
    // A buffer is too small, or a size cannot be right.
    SINEW_ERROR_SIZE = 3,
    // Nothing has a name. The message gives the nearest one.
    SINEW_ERROR_NAME = 4,
    // A file, a graph or saved state cannot be read or used, or does not allow what was asked.
    SINEW_ERROR_DATA = 5,
    // Another call is using the set or the definition: one on another thread, or the one that called the ground.
    SINEW_ERROR_BUSY = 6,
    // Sinew has a bug. A set that was being changed can then only be freed.
    SINEW_ERROR_INTERNAL = 7,
} SinewStatus;

// What a part's indices draw.
typedef enum {
    SINEW_TOPOLOGY_POINTS,
    SINEW_TOPOLOGY_LINES,
    // They are anticlockwise from the front, unless `SinewPartLook.is_mirrored`.
    SINEW_TOPOLOGY_TRIANGLES,
} SinewTopology;

// How the matrices of a vertex's joints are blended. The shader functions take these numbers.
typedef enum {
    SINEW_SKINNING_LINEAR = 0,
    SINEW_SKINNING_DUAL_QUATERNION = 1,
    // Scale stretches about the mesh's origin, and not about each vertex.
    SINEW_SKINNING_MAYA_DUAL_QUATERNION = 2,
} SinewSkinning;

// What lies beyond an image's edge.
typedef enum {
    SINEW_WRAP_REPEAT,
    SINEW_WRAP_MIRROR,
    SINEW_WRAP_CLAMP,
} SinewWrap;

// How an image is read between its pixels.
typedef enum {
    // Only for mipmaps: none is used.
    SINEW_FILTER_NONE,
    SINEW_FILTER_NEAREST,
    SINEW_FILTER_LINEAR,
} SinewFilter;

// What a material's alpha means.
typedef enum {
    // It is ignored.
    SINEW_ALPHA_MODE_OPAQUE,
    // The surface is absent where alpha is below the cutoff.
    SINEW_ALPHA_MODE_MASK,
    // The surface covers that share of what is behind it.
    SINEW_ALPHA_MODE_BLEND,
} SinewAlphaMode;

// What an event tells of.
typedef enum {
    // Playback crossed a clip's or a graph's event, or a steered character's foot landed: "leftFoot" or "rightFoot".
    SINEW_EVENT_KIND_CUSTOM,
    // A state that plays once reached its end.
    SINEW_EVENT_KIND_FINISHED,
    // A layer entered a state.
    SINEW_EVENT_KIND_STATE_CHANGED,
    // A window opened.
    SINEW_EVENT_KIND_WINDOW_OPENED,
    // One follows each opening, however its state or action is left.
    SINEW_EVENT_KIND_WINDOW_CLOSED,
    // One of the next two follows it.
    SINEW_EVENT_KIND_ACTION_STARTED,
    // It played to its end, and has blended out.
    SINEW_EVENT_KIND_ACTION_COMPLETED,
    // It was cancelled, or replaced.
    SINEW_EVENT_KIND_ACTION_INTERRUPTED,
} SinewEventKind;

// A point, a direction, or linear red, green and blue.
typedef struct {
    float x;
    float y;
    float z;
} SinewVec3;

// A quaternion, a tangent with its bitangent's side in w, or a linear colour with alpha.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} SinewVec4;

// A scale, then a rotation, then a translation. Start from `sinew_identity()`, since one of zeros is refused.
typedef struct {
    SinewVec3 translation;
    // A quaternion.
    SinewVec4 rotation;
    SinewVec3 scale;
} SinewTransform;

// Start from `sinew_default_load_options()`.
typedef struct {
    // The size of this struct, by which Sinew tells that it was started so.
    size_t size;
    // The path of a graph file, which gives the states, and the feet, look-at, limbs, sockets, springs and levels of detail.
    // It is null by default: a character then has its cooked file's graph, or else a state for each clip.
    const char *graph_path;
    // The text of a graph file, in place of its path. It can include no other.
    const char *graph_text;
    // True by default. A server needs none.
    bool textures;
} SinewLoadOptions;

// Names a model, a graph and a rig set-up, which any number of characters share. It never changes.
typedef struct {
    uint32_t index;
    uint32_t generation;
} SinewDefinition;

// Texture coordinates.
typedef struct {
    float x;
    float y;
} SinewVec2;

// Four of the joints that move a vertex.
typedef struct {
    // Indices into a palette. One without weight is 0.
    uint32_t joints[4];
    // Those of all of a vertex's sets sum to 1.
    float weights[4];
} SinewInfluences;

// What a morph target adds to one vertex at a weight of 1.
typedef struct {
    uint32_t vertex;
    SinewVec3 position;
    SinewVec3 normal;
    SinewVec3 tangent;
} SinewMorphDelta;

// A blend shape.
typedef struct {
    const char *name;
    // The vertices that it moves, in rising order.
    const SinewMorphDelta *deltas;
    size_t delta_count;
} SinewMorphTarget;

// A mesh with one material. Each list but the indices has an entry for each vertex, or is null if the mesh lacks it.
typedef struct {
    // Indices into the model's lists. The node has the part's name.
    size_t node;
    size_t material;
    SinewTopology topology;
    const uint32_t *indices;
    size_t index_count;
    size_t vertex_count;
    const SinewVec3 *positions;
    // Without them, shade triangles flat.
    const SinewVec3 *normals;
    const SinewVec4 *tangents;
    // (0, 0) is the first pixel of an image.
    const SinewVec2 *uvs[2];
    // They multiply the material's base colour.
    const SinewVec4 *colors;
    // Every vertex's first set, then every vertex's second, and so on. A rigid part has one too, so that one shader draws all.
    const SinewInfluences *influences;
    // At least 1. The first set has the heaviest joints.
    size_t influence_set_count;
    SinewSkinning skinning;
    // Each delta times its target's weight is added to a vertex before it is skinned.
    const SinewMorphTarget *morph_targets;
    size_t morph_target_count;
} SinewPart;

// An image, and how it is laid over a mesh.
typedef struct {
    // An index into the model's images.
    size_t image;
    // Which of a part's `uvs` it takes.
    size_t uv_set;
    // With t for this, u becomes `t[0] * u + t[2] * v + t[4]`, and v becomes `t[1] * u + t[3] * v + t[5]`.
    float transform[6];
    // Along u, and along v.
    SinewWrap wrap[2];
    SinewFilter mag_filter;
    SinewFilter min_filter;
    SinewFilter mipmap_filter;
} SinewTexture;

// The values of `VRMC_materials_mtoon`, whose specification has the shading.
typedef struct {
    SinewVec3 shade_color;
    const SinewTexture *shade_texture;
    float shading_shift;
    const SinewTexture *shading_shift_texture;
    float shading_shift_scale;
    float toony;
    // The specification's `giEqualizationFactor`.
    float ambient_evenness;
    SinewVec3 matcap_color;
    const SinewTexture *matcap_texture;
    SinewVec3 rim_color;
    float rim_power;
    float rim_lift;
    const SinewTexture *rim_texture;
    float rim_lighting;
    // 0 for no outline.
    float outline_width;
    // Whether the width is a share of the screen's height, and not a length in the world.
    bool outline_on_screen;
    const SinewTexture *outline_width_texture;
    SinewVec3 outline_color;
    float outline_lighting;
    SinewVec2 uv_scroll;
    float uv_spin;
    const SinewTexture *uv_animation_texture;
    bool writes_depth;
    int32_t render_queue_offset;
} SinewMToon;

// glTF's metallic-roughness material. Each factor is multiplied by its texture, unless that is null.
typedef struct {
    const char *name;
    SinewVec4 base_color;
    // In sRGB, with alpha.
    const SinewTexture *base_color_texture;
    float metallic;
    float roughness;
    // Roughness is in green, and metalness in blue.
    const SinewTexture *metallic_roughness_texture;
    // In tangent space.
    const SinewTexture *normal_texture;
    float normal_scale;
    // In red.
    const SinewTexture *occlusion_texture;
    float occlusion_strength;
    SinewVec3 emissive;
    // In sRGB.
    const SinewTexture *emissive_texture;
    SinewAlphaMode alpha_mode;
    float alpha_cutoff;
    bool is_double_sided;
    // Whether the base colour is shown without lighting.
    bool is_unlit;
    // Null unless it is a VRM avatar's toon material. A renderer without toon shading goes by `is_unlit`.
    const SinewMToon *mtoon;
} SinewMaterial;

// Decoded pixels.
typedef struct {
    uint32_t width;
    uint32_t height;
    // Four bytes each, row by row from the top. Alpha is not premultiplied.
    const uint8_t *rgba;
} SinewImage;

// A place in the skeleton's tree.
typedef struct {
    // It may be empty, and may repeat.
    const char *name;
    // An index, or -1 for a root.
    int32_t parent;
    // Relative to the parent.
    SinewTransform rest;
} SinewNode;

// An animation.
typedef struct {
    const char *name;
    float seconds;
} SinewClip;

// All that a game draws of a definition, and its names. A list that is empty is null.
typedef struct {
    const SinewPart *parts;
    size_t part_count;
    const SinewMaterial *materials;
    size_t material_count;
    const SinewImage *images;
    size_t image_count;
    const SinewNode *nodes;
    size_t node_count;
    // Without a graph file, each of these is a state.
    const SinewClip *clips;
    size_t clip_count;
    // What was repaired or ignored in its file, and what may be a mistake in its graph.
    const char *const *warnings;
    size_t warning_count;
    // The matrices in one character's palette: one for each joint that moves a vertex, of any part.
    size_t joint_count;
    // The corners of the box around it at rest, in model space. Both are zero if it shows nothing.
    SinewVec3 bounds[2];
} SinewModel;

// Names any number of characters, of any definitions, which are updated, saved and restored together.
typedef struct {
    uint32_t index;
    uint32_t generation;
} SinewSet;

// Names a character until it is removed. A restored set has the handles that it had when it was saved.
typedef struct {
    // The set that it is in.
    SinewSet set;
    // The same calls give the same numbers on every machine, so peers may send this one. Its low 32 bits are a small index,
    // which no two of a set's living characters share.
    uint64_t id;
} SinewCharacter;

// Where a set is seen from, which decides each character's level of detail.
typedef struct {
    // In the world.
    SinewVec3 position;
    // Null to see all round. Or 16 numbers by columns: the projection times the view, without the view's translation. Characters
    // that are well out of that view are not posed until they are asked for, and then have no IK and no springs.
    const float *clip_from_relative;
} SinewViewer;

// A ray in the world, which points down a character's own y axis.
typedef struct {
    SinewVec3 origin;
    // Of unit length.
    SinewVec3 direction;
    // What lies further away than this is not met.
    float length;
} SinewRay;

// The answer to a ray, in the world. Set its `point` and its `normal`, or leave it as it is if the ray meets nothing. A foot then
// stays as its clip has it.
typedef struct {
    SinewVec3 point;
    // These let Sinew read the answers where they lie.
    float padding_0;
    // Of any length.
    SinewVec3 normal;
    float padding_1;
} SinewHit;

// The game's ground.
typedef struct {
    // Answers each of `count` rays in the hit of the same index, and should leave out the characters' own colliders. Later rays
    // depend on those answers, so a frame calls it many times. The two lists last only for the call. It must return, with no
    // exception and no `longjmp`, and the set is busy meanwhile.
    void (*cast)(void *user, const SinewRay *rays, SinewHit *hits, size_t count);
    // It is passed to `cast`.
    void *user;
} SinewGround;

// Its texts last until the set is freed.
typedef struct {
    SinewCharacter character;
    SinewEventKind kind;
    // Of the event or the window, or else of the state or the action.
    const char *name;
    // The state or the action that sent it, and the layer of that.
    const char *state;
    const char *layer;
    // What it carries: a text or null, and a number or 0.
    const char *text;
    float number;
    // How much of the pose its source gave at that moment.
    float weight;
    // The seconds into the step at which it happened.
    float time;
} SinewEvent;

// One layer's playback. Its texts last until the set is freed.
typedef struct {
    // During a transition, it is the one being entered.
    const char *state;
    // The seconds into the state.
    float time;
    // The state's length, at a speed of 1.
    float duration;
    // Whether the state plays once, and has reached its end.
    bool is_finished;
    // How much of the layer shows, from 0 to 1.
    float weight;
    // Null if none plays.
    const char *action;
    // The seconds into the action.
    float action_time;
} SinewLayer;

// An affine matrix. It is a `mat3x4` in GLSL and a `row_major float3x4` in HLSL.
typedef struct {
    // The last of each row is the translation.
    float rows[3][4];
} SinewMatrix;

// A point that is exact at any distance from the origin.
typedef struct {
    double x;
    double y;
    double z;
} SinewPosition;

// Where a character is, and how it moves.
typedef struct {
    // From model space to the world.
    SinewTransform placement;
    // The same, for a shader.
    SinewMatrix matrix;
    // The placement's translation in full.
    SinewPosition position;
    // The velocity over the ground that steering has come to, in the world.
    SinewVec3 velocity;
    // The last step's root motion and steering, in model space as it was before that step. The placement has it already.
    SinewVec3 root_translation;
    // The last step's turn about y.
    float root_turn;
} SinewMotion;

// What two characters play together. Start from `sinew_default_paired_action()`, and give it the names.
typedef struct {
    // Each one's declared action. The second is timed to last as long as the first.
    const char *actions[2];
    // The first action's window in which they touch.
    const char *window;
    // What of each touches: a limb, which reaches for the other, or a socket, which does not.
    const char *touching[2];
    // How far the second faces to the left of the first. The default is pi, which is face to face.
    float turn;
    // The share of the way to their marks that the first goes. The default is a half.
    float approach;
} SinewPairedAction;

// The palettes of a set's characters of one definition. A palette leads from the parts' vertices to model space.
typedef struct {
    // The first character's `joint_count` matrices, then the second's, and so on.
    const SinewMatrix *matrices;
    size_t joint_count;
    const SinewCharacter *characters;
    size_t character_count;
} SinewPalettes;

// How one character shows a part in this frame.
typedef struct {
    // By its clips, or by `sinew_character_set_hidden`.
    bool is_hidden;
    // Whether its placement or its joints turn its triangles clockwise.
    bool is_mirrored;
    // It multiplies the base colour, and a toon material's shade.
    SinewVec3 tint;
    // These stand in for its material's, which an avatar's expressions change.
    SinewVec4 base_color;
    SinewVec3 emissive;
    SinewVec3 shade_color;
    SinewVec3 matcap_color;
    SinewVec3 rim_color;
    SinewVec3 outline_color;
    // This stands in for the `transform` of its base colour's texture.
    float uv_transform[6];
} SinewPartLook;

// The game's buffers for a part's vertices, in model space.
typedef struct {
    SinewVec3 *positions;
    // These two may be null. They are left as they are if the part lacks them.
    SinewVec3 *normals;
    SinewVec4 *tangents;
    // The vertices that each has room for.
    size_t capacity;
} SinewVertices;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". It is the header's if it equals `SINEW_VERSION`.
const char *sinew_version(void);

// Why this thread's last failed call failed, as one line. It is never null, and lasts until the thread's next failure.
const char *sinew_last_error(void);

// The transform that changes nothing.
SinewTransform sinew_identity(void);

// What a null `options` stands for.
SinewLoadOptions sinew_default_load_options(void);

// Loads a cooked file, or one of any format that the library was built for, with the files that it names.
// `options` may be null.
SinewStatus sinew_load_file(const char *path, const SinewLoadOptions *options, SinewDefinition *definition);

// As `sinew_load_file`, from `size` bytes that hold all of the model's data. It reads no file that they name.
SinewStatus sinew_load_memory(const void *bytes, size_t size, const SinewLoadOptions *options, SinewDefinition *definition);

// Ends the handle and its `SinewModel`. Its characters live on, since a set keeps what it has been given until it is freed.
// A zeroed handle is let pass.
SinewStatus sinew_definition_free(SinewDefinition definition);

// A hash of all that affects how its characters move. Peers compare it, to tell that their files differ.
SinewStatus sinew_definition_hash(SinewDefinition definition, uint64_t *hash);

// Gives its model, which lasts with all that it points to until the definition is freed. The first call decodes the images.
SinewStatus sinew_definition_model(SinewDefinition definition, const SinewModel **model);

// Makes an empty set.
SinewStatus sinew_set_create(SinewSet *set);

// Ends a set, its characters, and all that it has pointed to. A zeroed handle is let pass.
SinewStatus sinew_set_free(SinewSet set);

// Adds a character at the start of its graph. `placement` leads from its model space to the world.
SinewStatus sinew_set_spawn(SinewSet set, SinewDefinition definition, SinewTransform placement, SinewCharacter *character);

// Takes a character out of its set, and ends it.
SinewStatus sinew_character_remove(SinewCharacter character);

// Has a character go on with another definition of its skeleton, such as one with a weapon's clips or a reloaded graph. Playback
// carries over by name, and the pose blends over `seconds`.
SinewStatus sinew_character_redefine(SinewCharacter character, SinewDefinition definition, float seconds);

// Gives the handle of a character's definition, which is stale if that has been freed.
SinewStatus sinew_character_get_definition(SinewCharacter character, SinewDefinition *definition);

// Lists a set's characters in a counted buffer.
SinewStatus sinew_set_get_characters(SinewSet set, SinewCharacter *characters, size_t capacity, size_t *count);

// A whole frame of `dt` seconds. It does what the next three do in turn, and is a little quicker. `ground` may be null.
SinewStatus sinew_set_update(SinewSet set, float dt, SinewViewer viewer, const SinewGround *ground);

// Plays on for `dt` seconds: takes transitions, sends events, and moves each character by its root motion and its steering.
SinewStatus sinew_set_advance(SinewSet set, float dt);

// Keeps each steered character on the ground, if that is within 0.7 leg lengths above or below it.
// A server stops after this. `ground` may be null.
SinewStatus sinew_set_stand(SinewSet set, const SinewGround *ground);

// Poses each character: its clips, and then feet, look-at, limbs, face, constraints and springs. `ground` may be null.
SinewStatus sinew_set_evaluate(SinewSet set, SinewViewer viewer, const SinewGround *ground);

// Gives the events of the last step, by character and then in their order. They last until the next call of this on the set.
SinewStatus sinew_set_events(SinewSet set, const SinewEvent **events, size_t *count);

// Sets a float parameter, or the target of one that is damped.
SinewStatus sinew_character_set_float(SinewCharacter character, const char *parameter, float value);

// Sets an int parameter.
SinewStatus sinew_character_set_int(SinewCharacter character, const char *parameter, int32_t value);

// Sets a bool parameter.
SinewStatus sinew_character_set_bool(SinewCharacter character, const char *parameter, bool value);

// Sets a trigger, which stays set until a transition uses it or it expires. False clears it.
SinewStatus sinew_character_set_trigger(SinewCharacter character, const char *parameter, bool value);

// Gives the value of the clips' curves of a name, blended as the pose is, or that of a parameter of any type.
SinewStatus sinew_character_get_value(SinewCharacter character, const char *name, float *value);

// Cuts to the start of a state. Here and below, a null `layer` is the first.
SinewStatus sinew_character_play(SinewCharacter character, const char *layer, const char *state);

// Fades to a state, unless that is playing already and has not finished.
SinewStatus sinew_character_cross_fade(SinewCharacter character, const char *layer, const char *state, float seconds);

// Jumps to so many seconds into the layer's state, without root motion.
SinewStatus sinew_character_seek(SinewCharacter character, const char *layer, float seconds);

// Sets how much of a layer shows, which is held between 0 and 1.
SinewStatus sinew_character_set_layer_weight(SinewCharacter character, const char *layer, float weight);

// Scales all of its playback, fades included. Below 0, states play backwards.
SinewStatus sinew_character_set_speed(SinewCharacter character, float speed);

// Plays an action that its graph declares, on that action's layer and with its blends.
SinewStatus sinew_character_perform(SinewCharacter character, const char *action);

// Interrupts the layer's action, if there is one, and fades it out.
SinewStatus sinew_character_cancel_action(SinewCharacter character, const char *layer, float seconds);

// Gives what a layer is playing.
SinewStatus sinew_character_get_layer(SinewCharacter character, const char *layer, SinewLayer *playback);

// Gives whether a window is open in the layer's action or, without one, in its state. One that the last step passed over whole
// counts, so that no frame rate misses it.
SinewStatus sinew_character_get_window(SinewCharacter character, const char *layer, const char *window, bool *is_open);

// Gives its placement and its root motion.
SinewStatus sinew_character_get_motion(SinewCharacter character, SinewMotion *motion);

// Moves it as a game does in each frame, before it is evaluated: its planted feet stay, and its springs swing. A coordinate that
// is given back unchanged keeps its full precision.
SinewStatus sinew_character_set_placement(SinewCharacter character, SinewTransform placement);

// As `sinew_character_set_placement`, for the position alone.
SinewStatus sinew_character_set_position(SinewCharacter character, SinewPosition position);

// Puts it elsewhere, and starts its feet, springs and look afresh there.
SinewStatus sinew_character_teleport(SinewCharacter character, SinewTransform placement);

// Has it make for a velocity over the ground and a facing, both in the world, until it is told otherwise. With a null `facing`,
// it faces where it goes. Its graph must have gaits or motion matching.
SinewStatus sinew_character_steer(SinewCharacter character, SinewVec3 velocity, const SinewVec3 *facing);

// As `sinew_character_steer`, where the game's own capsule leads. Call it before each step, with where the capsule's bottom is at
// the end of that step.
SinewStatus sinew_character_follow(SinewCharacter character, SinewPosition position, SinewVec3 velocity, const SinewVec3 *facing);

// Moves it with a cart, a lift or a turntable that it stands on. `motion` is that ground's transform now, times the inverse of
// what it was at the last call.
SinewStatus sinew_character_carry(SinewCharacter character, SinewTransform motion);

// Sets how much its feet follow the ground and are held, from 0 to 1. Under a half, its height is the game's, as in a jump.
SinewStatus sinew_character_set_foot_weight(SinewCharacter character, float weight);

// Has it look at a point in the world until it is given another, or null. The head turns if its rig has `look_at`, and an
// avatar's eyes always do.
SinewStatus sinew_character_look_at(SinewCharacter character, const SinewVec3 *target);

// Puts the end of one of its rig's `limbs` on a point in the world, by a weight from 0 to 1, until it is given another or a
// weight of 0. With a null `rotation`, a hand turns with its forearm.
SinewStatus sinew_character_reach(SinewCharacter character,
                                  const char *limb,
                                  SinewVec3 position,
                                  const SinewVec4 *rotation,
                                  float weight);

// Stretches the root motion of whatever plays with this window, so that the character stands at `target` and faces its +z as the
// window closes. With a `limb`, it is that limb's end that is there. It holds until it is given a null `target`.
SinewStatus sinew_character_set_warp_target(SinewCharacter character,
                                            const char *window,
                                            const char *limb,
                                            const SinewTransform *target);

// Face to face and halfway, with null names.
SinewPairedAction sinew_default_paired_action(void);

// Plays an action on each of two characters of one set, in step, and lines them up whatever their sizes.
SinewStatus sinew_character_pair(SinewCharacter first, SinewCharacter second, const SinewPairedAction *action);

// Holds an avatar's expression at a weight from 0 to 1, on top of what its clips give.
SinewStatus sinew_character_set_expression(SinewCharacter character, const char *name, float weight);

// Works out the palettes of all of a set's characters of one definition, several at a time. They last until the next call of this
// with the same set and definition.
SinewStatus sinew_set_palettes(SinewSet set, SinewDefinition definition, SinewPalettes *palettes);

// Writes one character's palette, which has the model's `joint_count` matrices. For many, `sinew_set_palettes` is several times
// as fast. The two may round differently.
SinewStatus sinew_character_get_palette(SinewCharacter character, SinewMatrix *palette, size_t capacity);

// Gives one of its rig's `sockets` in the world: where to draw a prop.
SinewStatus sinew_character_get_socket(SinewCharacter character, const char *name, SinewMatrix *matrix);

// Gives one of its model's nodes in the world.
SinewStatus sinew_character_get_node(SinewCharacter character, size_t node, SinewMatrix *matrix);

// Writes the weight of each of a part's morph targets.
SinewStatus sinew_character_get_morph_weights(SinewCharacter character, size_t part, float *weights, size_t capacity);

// Gives how it shows a part now.
SinewStatus sinew_character_get_part_look(SinewCharacter character, size_t part, SinewPartLook *look);

// Hides or shows the parts on the nodes of a name and below them, or else those whose material has it. A null `is_hidden` leaves
// them to its clips again.
SinewStatus sinew_character_set_hidden(SinewCharacter character, const char *name, const bool *is_hidden);

// Sets the tint of the parts of a name, which are found in the same way. Each component is held from 0 to just under 4.
SinewStatus sinew_character_set_tint(SinewCharacter character, const char *name, SinewVec3 tint);

// Morphs and skins a part, from one character's palette. `morph_weights` has one for each of the part's targets, or is null with a
// count of 0 for no morphing.
SinewStatus sinew_definition_skin(SinewDefinition definition,
                                  size_t part,
                                  const SinewMatrix *palette,
                                  size_t joint_count,
                                  const float *morph_weights,
                                  size_t morph_weight_count,
                                  const SinewVertices *vertices);

// Saves all of a set's state in a counted buffer: who is in it, and each one's playback, goals, solvers and pose. The size
// changes from frame to frame.
SinewStatus sinew_set_save(SinewSet set, void *bytes, size_t capacity, size_t *size);

// Returns exactly to what was saved: characters that have come since go, and those that have gone come back. Given the same
// calls, the same frames then follow bit for bit.
SinewStatus sinew_set_restore(SinewSet set, const void *bytes, size_t size);

// Makes a definition known to a set, as spawning does too. Saved state names each by the order in which the set came to know it,
// so a set that restores another's must first be given the same ones in the same order.
SinewStatus sinew_set_define(SinewSet set, SinewDefinition definition);

// Saves one character's state in a counted buffer.
SinewStatus sinew_character_save(SinewCharacter character, void *bytes, size_t capacity, size_t *size);

// Returns exactly to what a character of the same definition saved.
SinewStatus sinew_character_restore(SinewCharacter character, const void *bytes, size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SINEW_H */
