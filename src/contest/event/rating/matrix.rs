//! The little linear algebra that the rating fit needs, on square matrices of a few hundred rows.

pub(super) type Matrix = Vec<Vec<f64>>;

/// A matrix that has `value` on its diagonal, and 0 elsewhere.
pub(super) fn diagonal(size: usize, value: f64) -> Matrix {
    let mut matrix = vec![vec![0.0; size]; size];
    for (index, row) in matrix.iter_mut().enumerate() {
        row[index] = value;
    }
    matrix
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The product `outer × inner × outer` of two symmetric matrices.
pub(super) fn sandwich(outer: &Matrix, inner: &Matrix) -> Matrix {
    multiply(&multiply(outer, inner), outer)
}

/// The product `left × symmetric`. The rows of a symmetric matrix are also its columns.
fn multiply(left: &Matrix, symmetric: &Matrix) -> Matrix {
    left.iter()
        .map(|row| symmetric.iter().map(|column| dot(row, column)).collect())
        .collect()
}

/// The vector that the positive definite `matrix` turns into `target`, by conjugate gradients. For a large field that is
/// far quicker than an inverse.
pub(super) fn solve(matrix: &Matrix, target: Vec<f64>) -> Vec<f64> {
    let mut solution = vec![0.0; target.len()];
    let mut direction = target.clone();
    let mut residual = target;
    let mut error = dot(&residual, &residual);
    let tolerance = error * 1e-20;
    for _ in 0..2 * residual.len() + 10 {
        if error <= tolerance {
            break;
        }
        let product: Vec<f64> = matrix.iter().map(|row| dot(row, &direction)).collect();
        let length = error / dot(&direction, &product);
        for (cell, step) in solution.iter_mut().zip(&direction) {
            *cell += length * step;
        }
        for (cell, step) in residual.iter_mut().zip(&product) {
            *cell -= length * step;
        }

        let before = error;
        error = dot(&residual, &residual);
        for (cell, rest) in direction.iter_mut().zip(&residual) {
            *cell = rest + error / before * *cell;
        }
    }
    solution
}

/// Gauss–Jordan elimination in place. `matrix` is positive definite, so no pivot is 0 and none need be chosen.
pub(super) fn inverse(mut matrix: Matrix) -> Matrix {
    for step in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[step]);
        let pivot = std::mem::replace(&mut pivot_row[step], 1.0);
        for cell in &mut pivot_row {
            *cell /= pivot;
        }
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[step]);
            for (cell, pivot) in row.iter_mut().zip(&pivot_row) {
                *cell -= factor * pivot;
            }
        }
        matrix[step] = pivot_row;
    }
    matrix
}
