#include "testbench/opengl/driver/diagnostics.h"

#include <map>
#include <print>
#include <set>

#include "models/protocol/diagnostic_command.h"
#include "testbench/opengl/driver/connection.h"

namespace rastersim::driver {
namespace {

bool has_prefix(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_query(std::string_view function) {
    return has_prefix(function, {"glGet", "glIs", "glAre", "glCheck"});
}

/// State of later versions that leaves the primitives, fragments and textures of a frame as they are.
bool is_optional_state(GLenum name) {
    // The visuals are not sRGB.
    return opengl::is_one_of(
        name, {GL_FRAMEBUFFER_SRGB, GL_DEBUG_OUTPUT, GL_DEBUG_OUTPUT_SYNCHRONOUS,
               GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_UNPACK_CLIENT_STORAGE_APPLE, GL_FOG_DISTANCE_MODE_NV});
}

/// Functions that only create or delete names, annotate, or give hints. A later use of a name is reported.
bool is_optional_function(std::string_view name) {
    return is_query(name) || (name.starts_with("glGen") && !name.starts_with("glGenerate")) ||
           has_prefix(name,
                      {"glCreate", "glDelete", "glDebugMessage", "glObjectLabel", "glPushDebugGroup",
                       "glPopDebugGroup", "glPushGroupMarker", "glPopGroupMarker", "glInsertEventMarker",
                       "glStringMarker", "glFrameTerminator", "glDisableVertexAttribArray"});
}

/// Programs reset this state without checking that it exists.
bool sets_default_state(std::string_view name, std::array<GLuint, 2> arguments) {
    if (has_prefix(name, {"glUseProgram", "glBindVertexArray"})) return arguments[0] == 0;
    for (const std::string_view suffix : {"ARB", "EXT"}) {
        if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    }
    constexpr std::array<std::string_view, 2> bindings{"glBindProgram", "glBindSampler"};
    return std::ranges::contains(bindings, name) && arguments[1] == 0;
}

}  // namespace

diagnostic diagnose_error(std::string_view origin, const opengl::gl_error& error) {
    const std::string message = std::format("{}: {}", origin, error.what());
    if (!error.is_unsupported) return {"gl_error", message, false};
    if (is_query(origin) || is_optional_state(error.enumerant)) return {"ignored_call", message, false};
    const bool is_texture_image = origin.contains("TexImage") || origin.contains("TexSubImage");
    return {is_texture_image ? "dropped_texture" : "dropped_call", message};
}

diagnostic diagnose_unsupported_function(std::string_view name, std::array<GLuint, 2> arguments) {
    const std::string message = std::format("{}: not in OpenGL 1.5, so the call had no effect", name);
    if (is_optional_function(name) || sets_default_state(name, arguments))
        return {"ignored_call", message, false};
    return {"unsupported_function", message};
}

void send_diagnostic(const diagnostic& reported) {
    constexpr std::size_t max_messages_per_function = 4;
    static std::mutex mutex;
    static auto& sent = *new std::map<std::string, std::set<std::string>>;
    const std::lock_guard lock(mutex);
    auto& messages = sent[reported.code + reported.message.substr(0, reported.message.find(':'))];
    if (messages.size() == max_messages_per_function || !messages.insert(reported.message).second) return;
    command_buffer commands;
    put_diagnostic(commands, reported);
    connection::get().send(commands, std::nullopt, std::nullopt);
}

void print_warning(const std::string& message) {
    static std::mutex mutex;
    static auto& printed = *new std::set<std::string>;
    const std::lock_guard lock(mutex);
    if (printed.insert(message).second) std::print(stderr, "rastersim: warning: {}\n", message);
}

}  // namespace rastersim::driver
