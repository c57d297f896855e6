/// Owners of OpenGL objects. They need a current context from birth to death.
#pragma once

#include <epoxy/gl.h>

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "solvers/math.hpp"

namespace sinew {

class GlObject {
public:
    enum class Kind { Buffer, VertexArray, Texture, Framebuffer, Renderbuffer, Program };

    explicit GlObject(Kind kind);
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;
    ~GlObject();

    operator GLuint() const { return name_; }

private:
    Kind kind_;
    GLuint name_ = 0;
};

class GlBuffer : public GlObject {
public:
    GlBuffer() : GlObject(Kind::Buffer) {}

    template <class T>
    void fill(const std::vector<T>& items) const {
        glBindBuffer(GL_COPY_WRITE_BUFFER, *this);
        glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(),
                     GL_DYNAMIC_DRAW);
    }
};

class GlProgram : public GlObject {
public:
    /// Each stage is its parts joined, after shaders/common.glsl. With no fragment parts it draws depth alone.
    GlProgram(std::initializer_list<std::string_view> vertex, std::initializer_list<std::string_view> fragment);

    /// A compute shader.
    explicit GlProgram(std::string_view compute);

    void set(const char* name, int value) const;
    void set(const char* name, float value) const;
    void set(const char* name, const Vec2f& value) const;
    void set(const char* name, const Vec3f& value) const;
    void set(const char* name, const Eigen::Vector4f& value) const;
    void set(const char* name, const Eigen::Matrix4f& value) const;
    void set(const char* name, const Eigen::Matrix<float, 2, 3>& value) const;
    void set(const char* name, std::span<const Vec3f> values) const;
    void set(const char* name, const std::vector<Vec2f>& values) const;

private:
    void link() const;
};

/// Binds `texture` to the active unit, and gives it new storage that is clamped at its edges.
void allocateTexture(const GlObject& texture, GLint format, int width, int height, GLint filter);

/// From the bound buffer of indices, counted in triangles.
void drawTriangles(int first, int size);

/// As the driver of the current context gives it.
[[nodiscard]] std::string gpuName();
/// Whether the driver of that name draws on the processor.
[[nodiscard]] inline bool isSoftware(std::string_view gpu) {
    return gpu.starts_with("llvmpipe") || gpu.starts_with("softpipe");
}

}  // namespace sinew
