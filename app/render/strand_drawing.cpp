#include "app/render/strand_drawing.hpp"

namespace sinew {

StrandDrawing::StrandDrawing(const Groom& groom) {
    for (int first = 0; const int size : groom.sizes) {
        for (int p = first + 1; p < first + size; ++p) ends_.push_back({p - 1, p});
        first += size;
    }
    lines_.fill(ends_);
    glBindVertexArray(attributes_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, lines_);
    for (GLuint location = 0; const GlBuffer* buffer : {&positions_, &tangents_}) {
        glBindBuffer(GL_ARRAY_BUFFER, *buffer);
        glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(location++);
    }
}

void StrandDrawing::pose(const std::vector<Vec3f>& points) const {
    std::vector<Vec3f> tangents(points.size(), Vec3f::Zero());
    for (const auto& [from, to] : ends_)
        for (const int end : {from, to}) tangents[end] += points[to] - points[from];
    positions_.fill(points);
    tangents_.fill(tangents);
}

void StrandDrawing::draw() const {
    glBindVertexArray(attributes_);
    glDrawElements(GL_LINES, 2 * count(ends_), GL_UNSIGNED_INT, nullptr);
}

}  // namespace sinew
