#include "app/render/gl.hpp"

#include <bit>

#include "app/render/shaders.hpp"
#include "engine/core/error.hpp"

namespace sinew {
namespace {

void attachStage(GLuint program, GLenum stage, std::initializer_list<std::string_view> parts) {
    std::string source = "#version 430 core\n" + std::string(commonShader());
    for (const std::string_view part : parts) source += part;
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::array<char, 2000> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (compiled == 0) throw Error("the graphics driver refused a shader: {}", log.data());
}

}  // namespace

GlObject::GlObject(Kind kind) : kind_(kind) {
    switch (kind) {
        case Kind::Buffer:
            glGenBuffers(1, &name_);
            break;
        case Kind::VertexArray:
            glGenVertexArrays(1, &name_);
            break;
        case Kind::Texture:
            glGenTextures(1, &name_);
            break;
        case Kind::Framebuffer:
            glGenFramebuffers(1, &name_);
            break;
        case Kind::Renderbuffer:
            glGenRenderbuffers(1, &name_);
            break;
        case Kind::Program:
            name_ = glCreateProgram();
            break;
    }
}

GlObject::~GlObject() {
    switch (kind_) {
        case Kind::Buffer:
            glDeleteBuffers(1, &name_);
            break;
        case Kind::VertexArray:
            glDeleteVertexArrays(1, &name_);
            break;
        case Kind::Texture:
            glDeleteTextures(1, &name_);
            break;
        case Kind::Framebuffer:
            glDeleteFramebuffers(1, &name_);
            break;
        case Kind::Renderbuffer:
            glDeleteRenderbuffers(1, &name_);
            break;
        case Kind::Program:
            glDeleteProgram(name_);
            break;
    }
}

GlProgram::GlProgram(std::initializer_list<std::string_view> vertex, std::initializer_list<std::string_view> fragment)
    : GlObject(Kind::Program) {
    attachStage(*this, GL_VERTEX_SHADER, vertex);
    if (fragment.size() > 0) attachStage(*this, GL_FRAGMENT_SHADER, fragment);
    link();
}

GlProgram::GlProgram(std::string_view compute) : GlObject(Kind::Program) {
    attachStage(*this, GL_COMPUTE_SHADER, {compute});
    link();
}

void GlProgram::link() const {
    glLinkProgram(*this);
    GLint linked = 0;
    glGetProgramiv(*this, GL_LINK_STATUS, &linked);
    std::array<char, 2000> log{};
    glGetProgramInfoLog(*this, log.size(), nullptr, log.data());
    if (linked == 0) throw Error("the graphics driver refused a shader program: {}", log.data());
}

void GlProgram::set(const char* name, int value) const {
    glProgramUniform1i(*this, glGetUniformLocation(*this, name), value);
}
void GlProgram::set(const char* name, const std::vector<Vec2f>& values) const {
    glProgramUniform2fv(*this, glGetUniformLocation(*this, name), count(values), values[0].data());
}
void GlProgram::set(const char* name, float value) const {
    glProgramUniform1f(*this, glGetUniformLocation(*this, name), value);
}
void GlProgram::set(const char* name, const Vec2f& value) const {
    glProgramUniform2fv(*this, glGetUniformLocation(*this, name), 1, value.data());
}
void GlProgram::set(const char* name, const Vec3f& value) const {
    glProgramUniform3fv(*this, glGetUniformLocation(*this, name), 1, value.data());
}
void GlProgram::set(const char* name, const Eigen::Vector4f& value) const {
    glProgramUniform4fv(*this, glGetUniformLocation(*this, name), 1, value.data());
}
void GlProgram::set(const char* name, const Eigen::Matrix4f& value) const {
    glProgramUniformMatrix4fv(*this, glGetUniformLocation(*this, name), 1, GL_FALSE, value.data());
}
void GlProgram::set(const char* name, const Eigen::Matrix<float, 2, 3>& value) const {
    glProgramUniformMatrix3x2fv(*this, glGetUniformLocation(*this, name), 1, GL_FALSE, value.data());
}

void GlProgram::set(const char* name, std::span<const Vec3f> values) const {
    glProgramUniform3fv(*this, glGetUniformLocation(*this, name), count(values), values[0].data());
}

void allocateTexture(const GlObject& texture, GLint format, int width, int height, GLint filter) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0,
                 format == GL_DEPTH_COMPONENT32F ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
    for (const GLenum name : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, name, filter);
    for (const GLenum name : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, name, GL_CLAMP_TO_EDGE);
}

/// llvmpipe shades vertices on this thread, and its other threads fill no pixel until a flush. In pieces they overlap.
void drawTriangles(int first, int size) {
    constexpr int kLeastPiece = 3000;
    constexpr int kMostPieces = 4;  // each flush has its own cost
    const int piece = std::max(size / kMostPieces + 1, kLeastPiece);
    for (int done = 0; done < size; done += piece) {
        if (done > 0) glFlush();
        glDrawElements(GL_TRIANGLES, 3 * std::min(piece, size - done), GL_UNSIGNED_INT,
                       // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
                       reinterpret_cast<const void*>((first + done) * sizeof(Triangle)));
    }
}

std::string gpuName() { return std::bit_cast<const char*>(glGetString(GL_RENDERER)); }

}  // namespace sinew
