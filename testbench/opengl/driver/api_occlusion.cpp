// Occlusion queries.
#include "testbench/opengl/driver/api.h"

namespace rastersim::driver {

void context::start_query(GLuint name) {
    require(name != 0, GL_INVALID_OPERATION, "id must be at least 1, got 0");
    require(active_query == 0, GL_INVALID_OPERATION, "query {} is active", active_query);
    auto& query = queries[name];
    if (!query) query = std::make_unique<occlusion_query>(connection::get().allocate_id());
    query->result.reset();
    state.execute(make_command(op::begin_query, to_words(query->id)));
    active_query = name;
}

void context::stop_query() {
    state.execute({op::end_query});
    active_query = 0;
}

namespace api {

void gen_queries(context& gl, int count, GLuint* names) {
    gl.require_outside_primitive();
    reserve_names(gl.queries, count, names);
}

void delete_queries(context& gl, int count, const GLuint* names) {
    gl.require_outside_primitive();
    require_at_least("n", count, 0);
    for (const GLuint name : std::span(names, count)) {
        if (name != 0 && name == gl.active_query) gl.stop_query();
        gl.queries.erase(name);
    }
}

bool is_query(context& gl, GLuint name) {
    gl.require_outside_primitive();
    const auto found = gl.queries.find(name);
    return found != gl.queries.end() && found->second != nullptr;
}

void begin_query(context& gl, GLenum target, GLuint name) {
    require_enumerant(target == GL_SAMPLES_PASSED, "target", target);
    gl.put(to_op(library_op::start_query), name);
}

void end_query(context& gl, GLenum target) {
    require_enumerant(target == GL_SAMPLES_PASSED, "target", target);
    gl.put(to_op(library_op::stop_query));
}

void get_queryiv(context& gl, GLenum target, GLenum name, query_output out) {
    gl.require_outside_primitive();
    require_enumerant(target == GL_SAMPLES_PASSED, "target", target);
    require_enumerant(name == GL_CURRENT_QUERY || name == GL_QUERY_COUNTER_BITS, "pname", name);
    out.set(0, name == GL_CURRENT_QUERY ? gl.active_query : 32);
}

/// Asking whether the result is available waits for it too, so that runs repeat.
void get_query_objectiv(context& gl, GLuint query, GLenum name, query_output out) {
    require(is_query(gl, query) && query != gl.active_query, GL_INVALID_OPERATION,
            "id must be a query that has ended, got {}", query);
    require_enumerant(name == GL_QUERY_RESULT || name == GL_QUERY_RESULT_AVAILABLE, "pname", name);
    auto& [id, result] = *gl.queries[query];
    if (!result)
        result =
            make_command(op::reply, gl.request_reply(make_command(op::get_query_result, to_words(id)))).u(0);
    out.set(0, name == GL_QUERY_RESULT ? *result : GL_TRUE);
}

void get_query_objectuiv(context& gl, GLuint query, GLenum name, query_output out) {
    get_query_objectiv(gl, query, name, out);
}

}  // namespace api
}  // namespace rastersim::driver
