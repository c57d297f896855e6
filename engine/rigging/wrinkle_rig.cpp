#include "engine/rigging/wrinkle_rig.hpp"

#include <complex>

#include "engine/rigging/skin_regions.hpp"

namespace sinew {
namespace {

/// Whether most of the skin's edges are under 1.5 mm, on an adult or a part of one.
bool isDenseSkin(const Figure& figure) {
    const TriangleMesh& skin = figure.skin.mesh();
    return 2 * std::ranges::count_if(skin.triangles,
                                     [&](const Triangle& points) {
                                         return (skin.points[points[0]] - skin.points[points[1]]).norm() <
                                                1.5e-3 * (figure.tetrapod.isComplete() ? figure.size : 1);
                                     }) >
           count(skin.triangles);
}

WrinkleField wrinkleFieldOf(const Body& body) {
    const Character& character = body.character();
    std::vector<int> triangles = body.figure.skinTriangles;
    for (const MeshPiece& piece : body.figure.pieces)
        if (piece.role == MeshRole::Cloth) std::ranges::copy(piece.triangles, std::back_inserter(triangles));
    return {subMesh(character.surface, triangles), wrinkleSites(body), count(character.shapes), [&](int shape) {
                std::vector<Vec3f> points = character.surface.points;
                character.shapes[shape].raise(1, points);
                return points;
            }};
}

}  // namespace

struct WrinkleRig::Layout {
    /// What a shown point's wave takes from one of the character's.
    struct Source {
        int point;
        WaveMatch match;
        float weight;
    };

    Layout(const Body& body, const RenderSurface& surface, bool isCarried) : field(wrinkleFieldOf(body)) {
        if (surface.isPlain())
            waves = field.waves();
        else
            transfer(body.figure, surface);
        if (isCarried) findCarried(surface.character.surface);
    }

    void transfer(const Figure& figure, const RenderSurface& surface) {
        const std::vector<Vec3f>& rest = figure.character.surface.points;
        const std::vector<WrapPlace> places = placeOnMesh(figure.skin, surface.character.surface);
        waves.resize(places.size());
        sources.resize(2 * places.size());
        for (int node = 0; node < count(sources); ++node) {
            const WrapPlace& place = places[node / 2];
            Wave& wave = waves[node / 2][node % 2];
            std::complex<float> blend;
            for (int c = 0; c < 3; ++c) {
                const int p = place.corners[c];
                const WaveMatch match = matchWaves(field.waves()[place.corners[0]], field.waves()[p])[node % 2];
                const Wave& own = field.waves()[p][match.family];
                blend += place.weights[c] *
                         std::polar(1.0F, match.sign * (own.phase + own.vector.dot(place.of(rest) - rest[p])));
                wave.vector += place.weights[c] * match.sign * own.vector;
                wave.lean += place.weights[c] * match.sign * own.lean;
                sources[node][c] = {p, match, place.weights[c]};
            }
            wave.phase = std::arg(blend);
            for (Source& source : sources[node])
                source.weight *= surface.isSkin[node / 2] ? smoothstep(0.2F, 0.85F, std::abs(blend)) : 0;
        }
    }

    /// A wave needs about six points.
    void findCarried(const TriangleMesh& shown) {
        const Ragged<int> neighbours = pointNeighbours(count(shown.points), shown.triangles);
        for (int p = 0; p < count(waves); ++p) {
            for (Wave& wave : waves[p]) {
                float step = 0;
                for (const int q : neighbours[p])
                    step = std::max(step, std::abs(wave.vector.dot(shown.points[q] - shown.points[p])));
                wave.carried = smoothstep(1 / 3.5F, 1 / 6.0F, step / static_cast<float>(2 * kPi));
            }
        }
    }

    WrinkleField field;
    std::vector<WavePair> waves;
    std::vector<std::array<Source, 3>> sources;  ///< by shown point and family; empty if the surface is the character's
};

WrinkleRig::WrinkleRig(const std::shared_ptr<const Body>& body, const std::shared_ptr<const RenderSurface>& surface)
    : isCarried_(!surface->isPlain() || isDenseSkin(body->figure)),
      layout_(std::async(std::launch::deferred, [body, surface, isCarried = isCarried_] {
          return std::make_shared<const Layout>(*body, *surface, isCarried);
      })) {}

const std::vector<WavePair>& WrinkleRig::waves() const { return layout_.get()->waves; }

std::vector<FoldPair> WrinkleRig::folds(std::span<const Vec3f> skin, std::span<const float> gains,
                                        const LookSettings& settings) const {
    constexpr float kUsualAge = 35;
    const Layout& layout = *layout_.get();
    const auto age = static_cast<float>(settings.wrinkleAge);
    const float slackness = (age + 20) / (kUsualAge + 20);
    std::vector<FoldPair> folds =
        layout.field.folds(skin, gains,
                           {static_cast<float>(settings.wrinkleStrength) * std::sqrt(slackness), 1 / slackness,
                            0.4F * smoothstep(40.0F, 100.0F, age)});
    if (layout.sources.empty()) return folds;
    std::vector<FoldPair> shown(layout.waves.size());
    for (int node = 0; node < count(layout.sources); ++node) {
        Fold& sum = shown[node / 2][node % 2];
        for (const auto& [point, match, weight] : layout.sources[node]) {
            const Fold& fold = folds[point][match.family];
            sum.slope += weight * match.sign * fold.slope;
            sum.depth += weight * fold.depth;
            sum.growth += weight * fold.growth;
        }
    }
    return shown;
}

}  // namespace sinew
