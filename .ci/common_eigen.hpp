#pragma once

// For compile_separately.py: Eigen, with the expressions that most sources use already instantiated. It names nothing
// of ours, and includes nothing else.

#include <Eigen/Geometry>

namespace common_eigen {

template <class V>
void arithmetic(V a, const V b, float s) {
    a = a + b, a = a - b, a = -b, a = s * b, a = b * s, a = b / s;
    a = b + s * b, a = b + b * s, a = b - s * b, a = b - b * s, a = (a + b) / s, a = (a - b) / s, a = s * (a + b);
    a += b, a -= b, a *= s, a /= s, a += s * b, a += b * s;
    a = V::Zero(), a = V::Ones(), a = V::Constant(s);
    a = a.cwiseMin(b), a = a.cwiseMax(b), a = a.cwiseAbs();
    const V made[]{a + b, a - b, -b, s * b, b * s, b / s, b + s * b, b + b * s, b - s * b, V::Zero(), V::Constant(s)};
    a[0] = made[0].sum() + b.mean() + b.minCoeff() + b.maxCoeff() + b.x() + b[1] + b.allFinite();
}

template <class V>
void vectors(V a, const V b, float s) {
    arithmetic(a, b, s);
    s = a.dot(b) + a.dot(a - b) + (a - b).dot(b) + a.norm() + a.squaredNorm() + (a - b).norm() + (a - b).squaredNorm();
    a = b.normalized(), a = (a - b).normalized(), a = b.stableNormalized(), a = a.cwiseProduct(b);
    a = V::UnitY(), a = V::Unit(0), a.normalize();
    s = (a == b) + (a.array() < b.array()).all() + b.isZero();
}

inline void instantiate(Eigen::Vector3f v, Eigen::Array3f c, Eigen::AlignedBox3f box, Eigen::AffineCompact3f affine) {
    vectors(v, v, 1);
    vectors<Eigen::Vector2f>({1.0f, 1.0f}, {1.0f, 1.0f}, 1);
    v = v.cross(v), v = (v - v).cross(v - v), v = affine * v, v = affine.linear() * v, v = affine.translation();
    arithmetic(c, c, 1);
    c = c * c, c = c / c, c *= c, c += c * c, c = c.min(c), c = c.max(0.0f), c[0] = (c > 0).any();
    box.extend(v).extend(box), v = box.center(), v = box.sizes(), v[0] = box.diagonal().norm();
    v[0] = box.contains(v) + box.isEmpty() + box.intersects(box) + box.squaredExteriorDistance(v);
}

}  // namespace common_eigen
