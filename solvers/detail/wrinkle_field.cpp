#include "solvers/detail/wrinkle_field.hpp"

#include <complex>
#include <queue>

namespace sinew {
namespace {

using Phasor = std::complex<float>;

constexpr int kSmoothingSweeps = 24;
constexpr int kSpreadingPasses = 16;
constexpr float kMostCompression = 0.4F;  // past it skin lies in a fold, and wrinkles no more
constexpr auto kWholeTurn = static_cast<float>(2 * kPi);

/// The same for directions a quarter turn apart.
Phasor crossOf(const Vec2f& direction) {
    const Phasor unit = Phasor(direction.x(), direction.y()) / (direction.norm() + 1e-20F);
    return unit * unit * unit * unit;
}

Phasor unitPhasor(Phasor value) { return value / (std::sqrt(std::norm(value)) + 1e-20F); }

float meanSquaredEdge(std::span<const Vec3f> points, std::span<const int> neighbours, int point) {
    float sum = 1e-12F;
    for (const int q : neighbours)
        sum += (points[q] - points[point]).squaredNorm() / static_cast<float>(neighbours.size());
    return sum;
}

}  // namespace

WrinkleField::WrinkleField(const TriangleMesh& rest, std::vector<WrinkleSite> sites, int poses,
                           const std::function<std::vector<Vec3f>(int)>& poseOf)
    : tension_(rest), sites_(std::move(sites)), neighbours_(pointNeighbours(count(rest.points), rest.triangles)) {
    orient(poses, poseOf);
    const Ragged<Link> links = linkWaves();
    planSpreading(links);
    habits_.assign(2 * sites_.size(), 0);
    for (int pose = 0; pose < poses; ++pose)
        std::ranges::transform(habits_, compressions(poseOf(pose)), habits_.begin(), std::ranges::max);
    solvePhases(links);
    fitVectors(links);
    fadeSingularities();
}

void WrinkleField::orient(int poses, const std::function<std::vector<Vec3f>(int)>& poseOf) {
    constexpr float kStrong = 0.25F;  // compression
    const std::vector<Vec3f>& points = tension_.rest().points;
    const auto inFrame = [&](int p, const Vec3f& vector) {
        return Vec2f(tension_.pointFrame(p)[0].dot(vector), tension_.pointFrame(p)[1].dot(vector));
    };
    std::vector<Phasor> wanted(points.size());
    for (int p = 0; p < count(points); ++p)
        wanted[p] = inFrame(p, sites_[p].grain).norm() * crossOf(inFrame(p, sites_[p].grain));
    for (int pose = 0; pose < poses; ++pose) {
        const std::vector<Strain> strains = tension_.pointStrains(poseOf(pose));
        for (int p = 0; p < count(points); ++p) {
            const PrincipalStretch stretch = principalStretch(strains[p]);
            const float share = std::min((std::min(stretch.major, 1.0F) - stretch.minor) / kStrong, 1.0F);
            if (share > 0.05F) wanted[p] += share * share * crossOf(stretch.axis);
        }
    }
    std::vector<Phasor> transports;
    std::vector<float> smoothness(points.size());
    for (int p = 0; p < count(points); ++p) {
        for (const int q : neighbours_[p])
            transports.push_back(crossOf(inFrame(p, points[q] - points[p])) *
                                 std::conj(crossOf(inFrame(q, points[q] - points[p]))) /
                                 static_cast<float>(neighbours_[p].size()));
        smoothness[p] =
            1 + 2 * sites_[p].wavelength * sites_[p].wavelength / meanSquaredEdge(points, neighbours_[p], p);
    }
    std::vector<Phasor> crosses = wanted;
    for (int sweep = 0; sweep < kSmoothingSweeps; ++sweep) {
        for (int p = 0, edge = 0; p < count(points); ++p) {
            Phasor around;
            for (const int q : neighbours_[p]) around += transports[edge++] * crosses[q];
            crosses[p] = (wanted[p] + smoothness[p] * around) / (1 + smoothness[p]);
        }
    }
    for (int p = 0; p < count(points); ++p) {
        const float angle = std::arg(crosses[p]) / 4;
        const Vec2f axis = axes_.emplace_back(std::cos(angle), std::sin(angle));
        const auto& [x, y] = tension_.pointFrame(p);
        const float rate = kWholeTurn / sites_[p].wavelength;
        waves_.push_back({Wave{rate * (axis.x() * x + axis.y() * y)}, Wave{rate * (axis.x() * y - axis.y() * x)}});
        for (Wave& wave : waves_.back()) wave.lean = sites_[p].overhang.dot(wave.vector) / rate;
    }
}

Ragged<WrinkleField::Link> WrinkleField::linkWaves() const {
    const std::vector<Vec3f>& points = tension_.rest().points;
    Ragged<Link> links;
    std::vector<Link> row;
    for (int node = 0; node < 2 * count(points); ++node) {
        const int p = node / 2;
        const Vec3f& own = waves_[p][node % 2].vector;
        float total = 0;
        row.clear();
        for (const int q : neighbours_[p]) {
            const auto [family, sign] = matchWaves(waves_[p], waves_[q])[node % 2];
            const Vec3f edge = points[q] - points[p];
            row.push_back({2 * q + family, sign, (own + sign * waves_[q][family].vector).dot(edge) / 2,
                           1 / (edge.norm() + 1e-5F)});
            total += row.back().weight;
        }
        for (Link& link : row) link.weight /= total;
        links.push(row);
    }
    return links;
}

/// 1 if a wave's lines run along the grain, and 0 if they cross it.
float WrinkleField::grainShare(int point, int family) const {
    const Vec2f parts(waves_[point][1 - family].vector.dot(sites_[point].grain),
                      waves_[point][family].vector.dot(sites_[point].grain));
    return (parts.x() * parts.x() + 1e-9F) / (parts.squaredNorm() + 2e-9F);
}

/// By node, from 0 to 1: how far the model has a crease here already, in which a furrow will then lie.
std::vector<float> WrinkleField::creases() const {
    const std::vector<Vec3f>& points = tension_.rest().points;
    std::vector<float> shares(habits_.size());
    for (int node = 0; node < count(shares); ++node) {
        const int p = node / 2;
        const Vec3f normal = tension_.pointFrame(p)[0].cross(tension_.pointFrame(p)[1]);
        const Vec3f across = waves_[p][node % 2].vector.normalized();
        float rise = 0;
        float run = 1e-12F;
        for (const int q : neighbours_[p]) {
            const Vec3f edge = points[q] - points[p];
            const float weight = std::pow(across.dot(edge.normalized()), 4.0F);
            rise += weight * normal.dot(edge);
            run += weight * edge.squaredNorm();
        }
        shares[node] = smoothstep(0.1F, 2.0F, 2 * rise / run * sites_[p].wavelength);
    }
    return shares;
}

/// Phases flood out from a furrow where compression is strongest, and are then relaxed.
void WrinkleField::solvePhases(const Ragged<Link>& links) {
    constexpr float kCreasePull = 0.5F;
    constexpr float kPinPull = 3;
    const std::vector<float> pins = creases();
    std::vector<Phasor> steps;
    for (const Link& link : links.items()) steps.push_back(std::polar(link.weight, -link.turn));
    std::vector<Phasor> phasors(habits_.size());
    std::vector<Phasor> pulls;
    for (int node = 0; node < count(habits_); ++node) {
        const WrinkleSite& site = sites_[node / 2];
        pulls.push_back(1e-6F + kCreasePull * pins[node] * habits_[node] +
                        std::polar(kPinPull * site.pin * grainShare(node / 2, node % 2),
                                   waves_[node / 2][node % 2].vector.dot(site.fromPin)));
    }
    const auto relax = [&](int node) {
        Phasor sum = pulls[node];
        for (int i = links.start(node); const Link& link : links[node])
            sum += steps[i++] * (link.sign < 0 ? std::conj(phasors[link.node]) : phasors[link.node]);
        phasors[node] = unitPhasor(sum);
    };
    std::vector<std::pair<float, int>> seeds;
    seeds.reserve(habits_.size());
    for (int node = 0; node < count(habits_); ++node)
        seeds.emplace_back(habits_[node] * sites_[node / 2].gain * (1 + pins[node]), node);
    std::vector<std::pair<float, int>> ranked = seeds;
    std::ranges::sort(ranked, std::greater());
    std::vector<bool> isReached(habits_.size(), false);
    std::vector<int> order;
    for (const auto& [strength, seed] : ranked) {
        if (isReached[seed]) continue;
        isReached[seed] = true;
        // Among nodes that are alike the front stays round, since the first that was reached goes first.
        std::priority_queue<std::tuple<float, int, int>> front;
        int reached = 0;
        for (front.emplace(strength, 0, seed); !front.empty();) {
            const int node = order.emplace_back(std::get<2>(front.top()));
            front.pop();
            relax(node);
            for (const Link& link : links[node]) {
                if (isReached[link.node]) continue;
                isReached[link.node] = true;
                front.emplace(std::round(20 * seeds[link.node].first), --reached, link.node);
            }
        }
    }
    for (int sweep = 0; sweep < kSmoothingSweeps; ++sweep)
        for (const int node : order) relax(node);
    for (int node = 0; node < count(phasors); ++node) waves_[node / 2][node % 2].phase = std::arg(phasors[node]);
}

/// Bends each wave towards the phases that its neighbours came to have, so that lines pass smoothly between them.
void WrinkleField::fitVectors(const Ragged<Link>& links) {
    constexpr float kMostChange = 0.3F;
    const std::vector<Vec3f>& points = tension_.rest().points;
    for (int node = 0; node < links.size(); ++node) {
        const int p = node / 2;
        Wave& wave = waves_[p][node % 2];
        const auto& [x, y] = tension_.pointFrame(p);
        Mat2f moment = 1e-10F * Mat2f::Identity();
        Vec2f pull = Vec2f::Zero();
        for (const Link& link : links[node]) {
            const Vec3f edge = points[link.node / 2] - points[p];
            const Vec2f flat(x.dot(edge), y.dot(edge));
            moment += link.weight * flat * flat.transpose();
            pull += link.weight * flat *
                    std::sin(link.sign * waves_[link.node / 2][link.node % 2].phase - wave.phase - link.turn);
        }
        const Vec2f change = moment.inverse() * pull;
        if (change.allFinite())
            wave.vector += (change.x() * x + change.y() * y) *
                           std::min(kMostChange * wave.vector.norm() / (change.norm() + 1e-9F), 1.0F);
    }
}

/// Round a triangle where the cross field turns, no matching of the waves agrees along all three edges.
void WrinkleField::fadeSingularities() {
    for (const Triangle& points : tension_.rest().triangles) {
        const auto toSecond = matchWaves(waves_[points[0]], waves_[points[1]]);
        const auto toThird = matchWaves(waves_[points[0]], waves_[points[2]]);
        const auto between = matchWaves(waves_[points[1]], waves_[points[2]]);
        for (int f = 0; f < 2; ++f)
            if (const WaveMatch& onward = between[toSecond[f].family];
                onward.family != toThird[f].family || onward.sign * toSecond[f].sign != toThird[f].sign)
                for (const int p : points) sites_[p].gain = 0;
    }
}

void WrinkleField::planSpreading(const Ragged<Link>& links) {
    // A pass that gives a point's neighbours the share s of it, at a distance l, adds a variance of s l^2 / 2.
    constexpr float kMostShare = 0.85F;
    std::vector<Influence> row;
    for (int node = 0; node < links.size(); ++node) {
        const int p = node / 2;
        const float shares =
            2 * sites_[p].spread * sites_[p].spread / meanSquaredEdge(tension_.rest().points, neighbours_[p], p);
        if (shares < 0.3F || links[node].empty()) continue;
        const float share = std::min(shares / kSpreadingPasses, kMostShare);
        row.assign(1, {node, 1 - share});
        for (const Link& link : links[node]) row.push_back({link.node, share * link.weight});
        spreaders_.push_back(node);
        spreading_.push(row);
    }
}

/// By node. Loose skin that is pulled narrows by itself, and only what it is pressed beyond that can buckle it.
std::vector<float> WrinkleField::compressions(std::span<const Vec3f> deformed) const {
    constexpr float kPoissonRatio = 0.5F;
    constexpr float kSlight = 0.01F;
    const std::vector<Strain> strains = tension_.pointStrains(deformed);
    std::vector<float> values(2 * strains.size());
#pragma omp parallel for
    for (int p = 0; p < count(strains); ++p) {
        const float x = axes_[p].x();
        const float y = axes_[p].y();
        const float first = strains[p].dot(Vec3f(x * x, y * y, 2 * x * y));
        const float second = strains[p].x() + strains[p].y() - first;
        const float narrowing = kPoissonRatio * (1 - sites_[p].tether);
        values[2 * p] = std::clamp(-first - narrowing * std::max(second, 0.0F), 0.0F, kMostCompression);
        values[2 * p + 1] = std::clamp(-second - narrowing * std::max(first, 0.0F), 0.0F, kMostCompression);
    }
    if (std::ranges::all_of(spreaders_, [&](int node) { return values[node] < kSlight; })) return values;
    std::vector<float> next = values;
    for (int pass = 0; pass < kSpreadingPasses; ++pass, values.swap(next)) {
#pragma omp parallel for
        for (int i = 0; i < count(spreaders_); ++i) next[spreaders_[i]] = weightedSum(spreading_[i], values);
    }
    return values;
}

/// The least-squares map of a point's edges, for vectors in its tangent plane.
Mat3f WrinkleField::deformation(int point, std::span<const Vec3f> deformed) const {
    const std::vector<Vec3f>& points = tension_.rest().points;
    const auto& [x, y] = tension_.pointFrame(point);
    Mat2f moment = 1e-14F * Mat2f::Identity();
    Eigen::Matrix<float, 3, 2> moved = Eigen::Matrix<float, 3, 2>::Zero();
    for (const int q : neighbours_[point]) {
        const Vec2f flat(x.dot(points[q] - points[point]), y.dot(points[q] - points[point]));
        moment += flat * flat.transpose();
        moved += (deformed[q] - deformed[point]) * flat.transpose();
    }
    moved *= moment.inverse();
    return moved.col(0) * x.transpose() + moved.col(1) * y.transpose();
}

std::vector<FoldPair> WrinkleField::folds(std::span<const Vec3f> deformed, std::span<const float> gains,
                                          const WrinkleResponse& response) const {
    constexpr float kDepthPerWavelength = 0.3F;  // a sheet that kept all its length would have twice that
    constexpr float kEasing = 0.05F;             // the compression over which the root starts
    const std::vector<float> squeezes = compressions(deformed);
    std::vector<FoldPair> folds(sites_.size());
#pragma omp parallel for schedule(dynamic, 512)
    for (int p = 0; p < count(folds); ++p) {
        const WrinkleSite& site = sites_[p];
        for (int f = 0; f < 2; ++f) {
            const float onset = response.onset * site.onset;
            const float squeeze = std::max(squeezes[2 * p + f], site.tether * squeezes[2 * p + 1 - f]);
            const float excess = std::max(squeeze - onset, response.lasting * (habits_[2 * p + f] - onset));
            if (excess <= 0 || site.gain * gains[p] <= 0) continue;
            const float growth = site.gain * mix(site.crossing, site.lengthwise, grainShare(p, f)) * excess /
                                 std::sqrt(excess + kEasing);
            const float depth = response.depth * gains[p] * kDepthPerWavelength * site.wavelength * growth;
            const Mat3f change = deformation(p, deformed);
            const Vec3f along = (change * waves_[p][1 - f].vector).normalized();
            const Vec3f across = change * waves_[p][f].vector;
            const Vec3f slope = (across - along * along.dot(across)).normalized() * depth / (1 - squeezes[2 * p + f]);
            if (slope.allFinite()) folds[p][f] = {slope, depth, growth};
        }
    }
    return folds;
}

}  // namespace sinew
