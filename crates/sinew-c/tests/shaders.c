// `shaders VERTEX_SHADER MODEL...` runs a probe on each model's own lists, and compares what it gives with the CPU's skinning.
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <math.h>
#include <stddef.h>

#include "check.h"

// As in the probes.
enum { MOST_JOINTS = 1000, MOST_SETS = 3 };

typedef struct Vertex {
    SinewVec3 position, normal;
    SinewVec4 tangent;
} Vertex;

static float worst_position, worst_direction;

static void start_opengl(void) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version)));
    GLuint framebuffer, array;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 1);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 1);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glEnable(GL_RASTERIZER_DISCARD);
}

static void use_probe(const char* path) {
    size_t size;
    char *source = read_file(path, &size), log[4096];
    const char* sources[] = {source, strstr(source, "300 es\n") ? "#version 300 es\nvoid main() {}" : "#version 330\nvoid main() {}"};
    GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[stage], NULL);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fputs(log, stderr);
        glAttachShader(program, shader);
    }
    glTransformFeedbackVaryings(program, 3, (const char*[]){"out_position", "out_normal", "out_tangent"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    CHECK(glGetError() == GL_NO_ERROR);
    free(source);
}

static void add(float* to, SinewVec3 delta, float weight) {
    to[0] += delta.x * weight;
    to[1] += delta.y * weight;
    to[2] += delta.z * weight;
}

// The caller frees them.
static Vertex* morphed(const SinewPart* part, const float* weights) {
    Vertex* vertices = calloc(part->vertex_count, sizeof(Vertex));
    for (size_t i = 0; i < part->vertex_count; i++) {
        vertices[i].position = part->positions[i];
        if (part->normals) vertices[i].normal = part->normals[i];
        if (part->tangents) vertices[i].tangent = part->tangents[i];
    }
    for (size_t target = 0; target < part->morph_target_count; target++) {
        for (size_t i = 0; i < part->morph_targets[target].delta_count; i++) {
            SinewMorphDelta delta = part->morph_targets[target].deltas[i];
            add(&vertices[delta.vertex].position.x, delta.position, weights[target]);
            add(&vertices[delta.vertex].normal.x, delta.normal, weights[target]);
            add(&vertices[delta.vertex].tangent.x, delta.tangent, weights[target]);
        }
    }
    return vertices;
}

static void skin_in_shader(const SinewPart* part, const SinewMatrix* palette, size_t joint_count, Vertex* vertices) {
    GLsizeiptr size = (GLsizeiptr)(part->vertex_count * sizeof(Vertex)), set_size = (GLsizeiptr)(part->vertex_count * sizeof(SinewInfluences));
    const int32_t method_and_sets[4] = {part->skinning, (int32_t)part->influence_set_count};
    GLuint buffers[4];
    glGenBuffers(4, buffers);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[0]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof method_and_sets + MOST_JOINTS * sizeof(SinewMatrix), NULL, GL_STATIC_DRAW);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof method_and_sets, method_and_sets);
    glBufferSubData(GL_UNIFORM_BUFFER, sizeof method_and_sets, (GLsizeiptr)(joint_count * sizeof(SinewMatrix)), palette);

    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, size, vertices, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, false, sizeof(Vertex), (void*)offsetof(Vertex, position));
    glVertexAttribPointer(1, 3, GL_FLOAT, false, sizeof(Vertex), (void*)offsetof(Vertex, normal));
    glVertexAttribPointer(2, 4, GL_FLOAT, false, sizeof(Vertex), (void*)offsetof(Vertex, tangent));
    glBindBuffer(GL_ARRAY_BUFFER, buffers[2]);
    glBufferData(GL_ARRAY_BUFFER, set_size * (GLsizeiptr)part->influence_set_count, part->influences, GL_STATIC_DRAW);
    for (GLuint set = 0; set < MOST_SETS; set++) {
        size_t start = set % part->influence_set_count * (size_t)set_size;
        glVertexAttribIPointer(3 + 2 * set, 4, GL_UNSIGNED_INT, sizeof(SinewInfluences), (void*)start);
        glVertexAttribPointer(4 + 2 * set, 4, GL_FLOAT, false, sizeof(SinewInfluences), (void*)(start + offsetof(SinewInfluences, weights)));
    }
    for (GLuint attribute = 0; attribute < 3 + 2 * MOST_SETS; attribute++) {
        glEnableVertexAttribArray(attribute);
    }

    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[3]);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STATIC_READ);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, (GLsizei)part->vertex_count);
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, vertices);
    glDeleteBuffers(4, buffers);
    CHECK(glGetError() == GL_NO_ERROR);
}

static void compare(const float* own, const float* right, int count, float unit, float* worst) {
    for (int i = 0; i < count; i++) {
        float error = fabsf(own[i] - right[i]) / unit;
        CHECK(error < 1e-4f);
        *worst = fmaxf(*worst, error);
    }
}

static void check_model(const char* path) {
    SinewDefinition definition = load(path);
    SinewCharacter character = lone_character(definition);
    const SinewModel* model = model_of(definition);
    SinewVec3 low = model->bounds[0], high = model->bounds[1];
    float size = hypotf(high.x - low.x, hypotf(high.y - low.y, high.z - low.z));
    CHECK(model->part_count > 0 && model->joint_count <= MOST_JOINTS);
    for (size_t index = 0; index < model->part_count; index++) {
        const SinewPart* part = &model->parts[index];
        CHECK(part->influence_set_count <= MOST_SETS);
        Skinned right = skin(definition, character, index);
        Vertex* own = morphed(part, right.weights);
        skin_in_shader(part, right.palette, model->joint_count, own);
        for (size_t i = 0; i < part->vertex_count; i++) {
            compare(&own[i].position.x, &right.vertices.positions[i].x, 3, size, &worst_position);
            compare(&own[i].normal.x, &right.vertices.normals[i].x, part->normals ? 3 : 0, 1, &worst_direction);
            compare(&own[i].tangent.x, &right.vertices.tangents[i].x, part->tangents ? 4 : 0, 1, &worst_direction);
        }
        free(own);
        free_skinned(right);
    }
    OK(sinew_set_free(character.set));
    OK(sinew_definition_free(definition));
}

int main(int count, char** arguments) {
    CHECK(count > 2);
    start_opengl();
    use_probe(arguments[1]);
    for (int i = 2; i < count; i++) {
        check_model(arguments[i]);
    }
    printf("%s: positions are within %.1e of a model's size, and directions within %.1e\n", arguments[1], worst_position, worst_direction);
    return 0;
}
