#include "app/render/skin_drawing.hpp"

#include "engine/output/maps/uv_layout.hpp"
#include "engine/rigging/wrinkle_rig.hpp"
#include "engine/runtime/wrinkles.hpp"

namespace sinew {
namespace {

// As shaders/skin.vert reads them.
struct SkinPoint {
    Vec4f position;  ///< and the wrinkle map
    Vec4f normal;    ///< and the reserve
};
struct SkinFace {
    Eigen::Vector4i points;
    Vec4f colour;
    std::array<Vec2f, 3> uvs;
    float metresPerUv;
    Mat2f uvPerMetre;
    Eigen::Vector4i reliefTexels;
};
static_assert(sizeof(SkinFace) == 96);

/// A grey skin is a file's default material, or one that is meant to be textured.
Vec4f faceColour(const Vec3f& colour, bool isSkin) {
    if (!isSkin) return {colour.x(), colour.y(), colour.z(), 0};
    return colour.maxCoeff() - colour.minCoeff() < 0.05F ? Vec4f(0.53F, 0.31F, 0.22F, 1) : Vec4f(colour.homogeneous());
}

/// A bit for each corner whose far edge is not one of its polygon's.
int innerEdges(const Character& character, int triangle) {
    const TriangleOrigin& origin = character.triangleOrigins[triangle];
    const int sides = character.meshes[origin.mesh].polygons.faceSizes[origin.face];
    int bits = 0;
    for (int c = 0; c < 3; ++c)
        if (const int apart = std::abs(origin.corners[(c + 1) % 3] - origin.corners[(c + 2) % 3]);
            apart != 1 && apart != sides - 1)
            bits |= 1 << c;
    return bits;
}

/// By point: whether its piece is closed, and faces outwards.
std::vector<bool> enclosedPoints(const TriangleMesh& mesh) {
    const std::vector<int> pieces = connectedPieces(pointNeighbours(count(mesh.points), mesh.triangles));
    const Ragged<int> around = pointTriangles(count(mesh.points), mesh.triangles);
    std::vector<double> volumes(pieces.size(), 0);
    for (const Triangle& points : mesh.triangles) {
        double& volume = volumes[pieces[points[0]]];
        volume += enclosedVolume(mesh.points, std::span(&points, 1));
        for (int c = 0; c < 3; ++c) {
            const auto runsBack = [&](int t) {
                const Triangle& other = mesh.triangles[t];
                return other[(std::ranges::find(other, points[c]) - other.begin() + 2) % 3] == points[(c + 1) % 3];
            };
            if (std::ranges::none_of(around[points[c]], runsBack)) volume = -std::numeric_limits<double>::infinity();
        }
    }
    std::vector<bool> isEnclosed(pieces.size());
    for (int p = 0; p < count(pieces); ++p) isEnclosed[p] = volumes[pieces[p]] > 0;
    return isEnclosed;
}

/// A bit for each side of the picture that the point lies beyond.
int sidesBeyond(const Vec4f& clip) {
    return (clip.x() < -clip.w() ? 1 : 0) | (clip.x() > clip.w() ? 2 : 0) | (clip.y() < -clip.w() ? 4 : 0) |
           (clip.y() > clip.w() ? 8 : 0);
}

/// A triangle without UVs gets a chart of its own, with no scale, so that its tension can still be shown.
std::vector<ChartedTriangle> chartEveryTriangle(const RenderSurface& shown) {
    const Character& character = shown.character;
    std::vector<ChartedTriangle> charts =
        chartMeshes(character, shown.tension, std::vector(character.meshes.size(), true));
    std::vector<bool> isCharted(character.surface.triangles.size(), false);
    int island = 0;
    for (const ChartedTriangle& chart : charts) {
        isCharted[chart.triangle] = true;
        island = std::max(island, chart.island + 1);
    }
    for (int t = 0; t < count(isCharted); ++t) {
        if (isCharted[t]) continue;
        UvChart chart = shown.tension.chart(t, {Vec2f::Zero(), Vec2f::UnitX(), Vec2f::UnitY()});
        // A face that takes one colour from a palette has UVs, and no area there.
        if (character.hasUvs(t)) chart.uvs = character.uvsOf(t);
        charts.push_back({character.surface.triangles[t], chart, t, island});
    }
    return charts;
}

}  // namespace

SkinDrawing::SkinDrawing(const RenderSurface& surface)
    : charts_(chartEveryTriangle(surface)),
      isEnclosed_(enclosedPoints(surface.character.surface)),
      rest_(surface.character.surface.points) {
    const Character& character = surface.character;
    const auto batchOf = [&](const ChartedTriangle& triangle) {
        const TriangleOrigin& origin = character.triangleOrigins[triangle.triangle];
        return SkinBatch{character.meshes[origin.mesh].faceMaterials[origin.face],
                         character.hasUvs(triangle.triangle) ? std::max(tileOf(triangle.chart), 1001) : 0,
                         surface.isSkin[triangle.points[0]]};
    };
    std::ranges::stable_sort(charts_, {}, [&](const ChartedTriangle& triangle) { return batchOf(triangle).key(); });
    std::vector<SkinFace> faces;
    std::vector<Triangle> triangles;
    for (const ChartedTriangle& triangle : charts_) {
        if (const SkinBatch own = batchOf(triangle); batches_.empty() || batches_.back().key() != own.key())
            batches_.push_back(own);
        SkinBatch& batch = batches_.back();
        if (const int mesh = character.triangleOrigins[triangle.triangle].mesh;
            runs_.empty() || runs_.back().batch != count(batches_) - 1 || runs_.back().mesh != mesh)
            runs_.push_back({count(batches_) - 1, mesh, count(faces)});
        ++runs_.back().size;
        if (triangle.metresPerUv > 0) {
            batch.uvArea += triangle.chart.uvArea();
            batch.area += triangle.chart.uvArea() / std::abs(triangle.chart.uvPerMetre.determinant());
        }
        const Triangle& points = triangles.emplace_back(triangle.points);
        faces.push_back({{points[0], points[1], points[2], innerEdges(character, triangle.triangle)},
                         faceColour(character.materials[batch.material].colour, batch.isSkin),
                         triangle.chart.uvs,
                         batch.isSkin ? triangle.metresPerUv : 0,
                         triangle.chart.uvPerMetre,
                         ReliefTexture::texelsOf(surface, triangle.triangle)});
    }
    faces_.fill(faces);
    triangles_.fill(triangles);
    glBindVertexArray(positions_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles_);
    glBindBuffer(GL_ARRAY_BUFFER, points_);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(SkinPoint), nullptr);
    glEnableVertexAttribArray(0);

    glBindVertexArray(noAttributes_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, seen_);

    glBindVertexArray(wrinkleAttributes_);
    glBindBuffer(GL_ARRAY_BUFFER, wrinkleCorners_);
    glBindVertexBuffer(0, wrinkleCorners_, 0, sizeof(WrinkleSample));
    for (GLuint column = 0; column < WrinkleSample::ColsAtCompileTime; ++column) {
        glVertexAttribFormat(column, 4, GL_FLOAT, GL_FALSE, column * sizeof(Vec4f));
        glVertexAttribBinding(column, 0);
        glEnableVertexAttribArray(column);
    }
}

void SkinDrawing::hide(const RenderSurface& surface, const std::set<std::string>& meshes) {
    for (MeshRun& run : runs_) run.isShown = !meshes.contains(surface.character.meshes[run.mesh].name);
}

void SkinDrawing::pose(const Model& model, const Frame& frame, const std::vector<Vec4f>* paint) {
    const RenderSurface& surface = *model.surface;
    posed_ = frame.shown();
    wrinkles_ = model.wrinkles;
    folds_ = wrinkleFolds(model, frame);
    const std::vector<Vec3f> normals = pointNormals(posed_, surface.character.surface.triangles);
    const std::vector<float> gains = surface.sampled(model.maps[kWrinkleMap]);
    const std::vector<float> reserves = surface.sampled(model.maps[kReserveMap]);
    std::vector<SkinPoint> points(posed_.size());
    for (int p = 0; p < count(points); ++p) {
        points[p] = {padded(posed_[p]), padded(normals[p])};
        points[p].position.w() = gains[p];
        points[p].normal.w() = reserves[p];
    }
    points_.fill(points);
    relief_.update(surface, frame);
    strains_.fill(cornerStrains(surface.tension, charts_, frame.shown()));
    paint_.fill(paint != nullptr && paint->size() == points.size() ? *paint : std::vector(1, Vec4f(Vec4f::Zero())));
}

void SkinDrawing::drawWrinkled(std::span<const int> faces) const {
    std::vector<std::array<WrinkleSample, 3>> corners;
    corners.reserve(faces.size());
    for (const int face : faces)
        for (WrinkleSample& corner :
             corners.emplace_back(wrinkleCorners(charts_[face].points, rest_, wrinkles_->waves(), folds_)))
            corner(3, kCornerWeights) = static_cast<float>(face);
    wrinkleCorners_.fill(corners);
    glBindVertexArray(wrinkleAttributes_);
    glDrawArrays(GL_TRIANGLES, 0, 3 * count(faces));
}

void SkinDrawing::draw(const SkinView& view, const std::function<void(int, bool)>& prepare) const {
    constexpr float kShallowestShown = 0.12F;  // of a pixel
    std::vector<int> beyond(posed_.size());
    for (int p = 0; p < count(posed_); ++p) beyond[p] = sidesBeyond(view.viewProjection * posed_[p].homogeneous());
    const auto showsWrinkles = [&](int p) {
        return std::max(folds_[p][0].depth, folds_[p][1].depth) > kShallowestShown * view.pixel;
    };
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, points_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, faces_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, strains_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 5, paint_);
    relief_.bind();
    for (const MeshRun& run : runs_) {
        if (!run.isShown) continue;
        // Back faces come last, when most of them are hidden and cost no shading.
        std::vector<int> fronts, backs, wrinkled;
        for (int face = run.first; face < run.first + run.size; ++face) {
            const auto [a, b, c] = charts_[face].points;
            if ((beyond[a] & beyond[b] & beyond[c]) != 0) continue;
            const bool isFront = (posed_[b] - posed_[a]).cross(posed_[c] - posed_[a]).dot(view.eye - posed_[a]) > 0;
            if (isFront && view.showsWrinkles && !folds_.empty() &&
                std::ranges::any_of(charts_[face].points, showsWrinkles))
                wrinkled.push_back(face);
            else if (isFront || !isEnclosed_[a])
                for (int corner = 0; corner < 3; ++corner) (isFront ? fronts : backs).push_back(3 * face + corner);
        }
        if (!wrinkled.empty()) prepare(run.batch, true), drawWrinkled(wrinkled);
        fronts.insert(fronts.end(), backs.begin(), backs.end());
        if (fronts.empty()) continue;
        prepare(run.batch, false);
        seen_.fill(fronts);
        glBindVertexArray(noAttributes_);
        drawTriangles(0, count(fronts) / 3);
    }
}

void SkinDrawing::drawPositions(const std::function<bool(int)>& isWanted) const {
    glBindVertexArray(positions_);
    for (const MeshRun& run : runs_)
        if (run.isShown && isWanted(run.batch)) drawTriangles(run.first, run.size);
}

}  // namespace sinew
