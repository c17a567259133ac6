//! The little linear algebra that the rating fit needs, on square matrices of a few hundred rows.

pub(super) type Matrix = Vec<Vec<f64>>;

pub(super) fn diagonal(size: usize, value: f64) -> Matrix {
    (0..size)
        .map(|row| {
            (0..size)
                .map(|column| if row == column { value } else { 0.0 })
                .collect()
        })
        .collect()
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `outer × inner × outer`, both symmetric.
pub(super) fn sandwich(outer: &Matrix, inner: &Matrix) -> Matrix {
    let times = |a: &Matrix, symmetric: &Matrix| -> Matrix {
        a.iter()
            .map(|row| symmetric.iter().map(|column| dot(row, column)).collect())
            .collect()
    };
    times(&times(outer, inner), outer)
}

/// The vector that the positive definite `matrix` turns into `target`, by conjugate gradients. For a large field that is
/// far quicker than an inverse.
pub(super) fn solve(matrix: &Matrix, target: Vec<f64>) -> Vec<f64> {
    let mut solution = vec![0.0; target.len()];
    let mut direction = target.clone();
    let mut residue = target;
    let mut error = dot(&residue, &residue);
    let enough = error * 1e-20;
    for _ in 0..2 * residue.len() + 10 {
        if error <= enough {
            break;
        }
        let turned: Vec<f64> = matrix.iter().map(|row| dot(row, &direction)).collect();
        let length = error / dot(&direction, &turned);
        solution
            .iter_mut()
            .zip(&direction)
            .for_each(|(cell, step)| *cell += length * step);
        residue
            .iter_mut()
            .zip(&turned)
            .for_each(|(cell, step)| *cell -= length * step);
        let before = std::mem::replace(&mut error, dot(&residue, &residue));
        direction
            .iter_mut()
            .zip(&residue)
            .for_each(|(cell, rest)| *cell = rest + error / before * *cell);
    }
    solution
}

/// Gauss–Jordan elimination in place. `matrix` is positive definite, so no pivot is 0 and none need be chosen.
pub(super) fn inverse(mut matrix: Matrix) -> Matrix {
    for step in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[step]);
        let pivot = std::mem::replace(&mut pivot_row[step], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut()
                .zip(&pivot_row)
                .for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        matrix[step] = pivot_row;
    }
    matrix
}
