#include "unwrap/flatten.hpp"

#include <Eigen/SparseCholesky>

#include "unwrap/chart_grid.hpp"

namespace libprobe::bake {
namespace {

/// RMS of the logarithms of the stretch: a projection within the first is not worth a solve, and none may pass the
/// second.
constexpr double slight_stretch = 0.08, most_stretch = 0.22;
/// Triangles smaller than a texel count this much in it, as their light is averaged anyway.
constexpr double small_face_weight = 0.3;
constexpr int relaxations = 4, untangling_passes = 24;

using Point = Eigen::Vector2d;
using Points = Eigen::Matrix<double, Eigen::Dynamic, 2>;

double wedge(const Point& a, const Point& b) {
    return a.x() * b.y() - a.y() * b.x();
}

class Flattening {
public:
    /// Starts as the projection along the mean normal.
    Flattening(const Topology& topology, const Faces& faces) : topology_(topology), faces_(faces) {
        std::vector<std::uint32_t> vertices;
        Vector3 normal = Vector3::Zero();
        for (const std::uint32_t i : faces) {
            vertices.insert(vertices.end(), topology.faces[i].vertices.begin(), topology.faces[i].vertices.end());
            normal += topology.faces[i].area_normal;
        }
        std::ranges::sort(vertices);
        vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
        for (const std::uint32_t i : faces) {
            const Topology::Face& face = topology.faces[i];
            const Eigen::Vector3d a = topology.edge(face, 0).cast<double>(), b = -topology.edge(face, 2).cast<double>();
            const double length = std::max(a.norm(), 1e-30);
            triangles_.push_back({{}, {Point::Zero(), Point(length, 0), Point(a.dot(b), a.cross(b).norm()) / length}});
            for (int k = 0; k < 3; ++k)
                triangles_.back().vertices[k] = static_cast<int>(place_in(vertices, face.vertices[k]));
        }
        const Frame frame(normal.isZero(0) ? Vector3::UnitZ() : Vector3(normal.stableNormalized()));
        flat_.resize(static_cast<Eigen::Index>(vertices.size()), 2);
        for (int i = 0; i < flat_.rows(); ++i)
            flat_.row(i) = frame.to_local(topology.positions[vertices[i]] - topology.positions[vertices[0]])
                               .head<2>()
                               .cast<double>();
    }

    /// As rigid as possible (Liu et al., "A Local/Global Approach to Mesh Parameterization", 2008): in turn, each
    /// triangle finds the rotation that fits it best, and a Poisson equation joins the rotated triangles.
    bool relax() {
        std::vector<Eigen::Triplet<double>> entries{{0, 0, 1}};  // Holds one vertex in place.
        for (const Triangle& triangle : triangles_) {
            for (int k = 0; k < 3; ++k) {
                const auto [i, j] = std::minmax(triangle.vertices[k], triangle.vertices[(k + 1) % 3]);
                const double weight = i == j ? 0 : triangle.weight(k);
                entries.insert(entries.end(), {{i, i, weight}, {j, j, weight}, {j, i, -weight}});
            }
        }
        Eigen::SparseMatrix<double> laplacian(flat_.rows(), flat_.rows());
        laplacian.setFromTriplets(entries.begin(), entries.end());
        const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(laplacian);
        if (solver.info() != Eigen::Success) return false;

        for (int pass = 0; pass < relaxations; ++pass) {
            Points pull = Points::Zero(flat_.rows(), 2);
            for (const Triangle& triangle : triangles_) {
                Point turn(1e-30, 0);
                for (int k = 0; k < 3; ++k) {
                    const Point rest = triangle.edge(k), now = flat_edge(triangle, k);
                    turn += triangle.weight(k) * Point(rest.dot(now), wedge(rest, now));
                }
                turn.normalize();
                for (int k = 0; k < 3; ++k) {
                    const Point rest = triangle.weight(k) * triangle.edge(k);
                    const Point turned = turn * rest.x() + Point(-turn.y(), turn.x()) * rest.y();
                    pull.row(triangle.vertices[k]) -= turned;
                    pull.row(triangle.vertices[(k + 1) % 3]) += turned;
                }
            }
            flat_ = solver.solve(pull);
        }
        return flat_.allFinite();
    }

    /// Moves the vertices of flipped triangles toward their neighbours. Returns whether none is left.
    bool untangle() {
        for (int pass = 0; pass < untangling_passes; ++pass) {
            std::vector<int> tangled;
            for (const Triangle& triangle : triangles_) {
                if (is_flipped(triangle))
                    tangled.insert(tangled.end(), triangle.vertices.begin(), triangle.vertices.end());
            }
            if (tangled.empty()) return true;
            if (tangled.size() > 6 + triangles_.size() / 4) return false;
            Points sums = Points::Zero(flat_.rows(), 2);
            std::vector<double> counts(flat_.rows());
            for (const Triangle& triangle : triangles_) {
                const auto [a, b, c] = triangle.vertices;
                for (const int i : triangle.vertices)
                    sums.row(i) += flat_.row(a) + flat_.row(b) + flat_.row(c), counts[i] += 3;
            }
            for (const int i : tangled) flat_.row(i) = sums.row(i) / counts[i];
        }
        return false;
    }

    /// Gives the whole its true area, and returns the RMS logarithm of the stretch that remains.
    double normalize() {
        double area = 0, flat_area = 0, squares = 0;
        for (const Triangle& triangle : triangles_) area += triangle.area(), flat_area += flat_area_of(triangle);
        if (!(flat_area > 0)) return area > 0 ? infinity : 0;
        flat_ *= std::sqrt(area / flat_area);
        for (const Triangle& triangle : triangles_) {
            if (!(triangle.area() > 0)) continue;
            const Point x = flat_edge(triangle, 0) / triangle.rest[1].x();
            const Point y = (-flat_edge(triangle, 2) - x * triangle.rest[2].x()) / triangle.rest[2].y();
            // The singular values of the Jacobian [x y] are the sum and the difference of these.
            const double turning = Point(x.x() + y.y(), x.y() - y.x()).norm() / 2;
            const double mirroring = Point(x.x() - y.y(), x.y() + y.x()).norm() / 2;
            const double weight = triangle.area() * (triangle.area() < 1 ? small_face_weight : 1);
            for (const double stretch : {turning + mirroring, turning - mirroring})
                squares += weight / 2 * std::pow(std::log(std::clamp(stretch, 0.05, 20.0)), 2);
        }
        // A chart of a texel or two has one light, whatever its shape.
        return area > 2 ? std::sqrt(squares / area) : 0;
    }

    /// Unset if it overlaps itself. With no triangle flipped, that can only start at its border.
    [[nodiscard]] std::optional<Chart> chart() const {
        Chart chart;
        const auto at = [&](int i) -> Vector2 { return flat_.row(i).cast<float>(); };
        for (std::size_t i = 0; i < faces_.size(); ++i) {
            const auto [a, b, c] = triangles_[i].vertices;
            chart.add_triangle(faces_[i], at(a), at(b), at(c));
        }
        if (faces_.size() <= 2) return chart;
        // So only what lies along the border is tried. The long triangles of a fan would each meet all the others.
        Chart rim;
        for (const Polygon& polygon : chart.polygons) {
            const auto corners = chart.outline(polygon);
            for (int k = 0; k < 3; ++k) {
                if (place_in(faces_, topology_.faces[polygon.triangle].neighbours[k]) != Topology::none) continue;
                const Vector2 from = corners[k].flat(), to = corners[(k + 1) % 3].flat(), middle = (from + to) / 2;
                const Vector2 inward = corners[(k + 2) % 3].flat() - middle;
                rim.add_triangle(polygon.triangle, from, to,
                                 middle + inward * std::min(1.0f, (to - from).norm() / inward.norm()));
            }
        }
        if (rim.polygons.empty()) return chart;
        const ChartGrid grid(rim);
        if (std::ranges::any_of(rim.polygons, [&](const Polygon& polygon) { return grid.is_overlapped(polygon); }))
            return std::nullopt;
        return chart;
    }

private:
    struct Triangle {
        std::array<int, 3> vertices;
        std::array<Point, 3> rest;  ///< Its true shape.

        [[nodiscard]] Point edge(int k) const { return rest[(k + 1) % 3] - rest[k]; }
        [[nodiscard]] double area() const { return rest[1].x() * rest[2].y() / 2; }
        /// The cotangent of the angle across the edge. Any positive weights leave a surface that unrolls as it is.
        [[nodiscard]] double weight(int k) const {
            return std::clamp(-edge((k + 1) % 3).dot(edge((k + 2) % 3)) / (2 * area() + 1e-30), 0.02, 200.0);
        }
    };

    [[nodiscard]] Point flat_edge(const Triangle& triangle, int k) const {
        return flat_.row(triangle.vertices[(k + 1) % 3]) - flat_.row(triangle.vertices[k]);
    }
    [[nodiscard]] double flat_area_of(const Triangle& triangle) const {
        return wedge(flat_edge(triangle, 0), flat_edge(triangle, 1)) / 2;
    }
    /// By more than a sliver may be through rounding.
    [[nodiscard]] bool is_flipped(const Triangle& triangle) const {
        const double area = flat_area_of(triangle);
        return area < 0 && area < -2e-5 * (flat_edge(triangle, 0).norm() + flat_edge(triangle, 1).norm());
    }

    const Topology& topology_;
    const Faces& faces_;
    std::vector<Triangle> triangles_;
    Points flat_;
};

}  // namespace

std::optional<Chart> flatten_faces(const Topology& topology, const Faces& faces) {
    Flattening projected(topology, faces);
    if (faces.size() == 1) return projected.chart();
    Flattening relaxed = projected;
    const double stretch = projected.untangle() ? projected.normalize() : infinity;
    if (stretch > slight_stretch && faces.size() <= most_relaxed_faces && relaxed.relax() && relaxed.untangle() &&
        relaxed.normalize() < std::min(stretch, most_stretch)) {
        if (auto chart = relaxed.chart()) return chart;
    }
    return stretch < most_stretch ? projected.chart() : std::nullopt;
}

}  // namespace libprobe::bake
