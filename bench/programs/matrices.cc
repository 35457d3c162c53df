/* Dense and sparse linear algebra with Eigen, whose every element passes through small functions.
 */
#include <Eigen/Dense>
#include <Eigen/Sparse>
#include <cstdio>
#include <vector>

static double solve_dense(int size)
{
    Eigen::MatrixXd matrix = Eigen::MatrixXd::Random(size, size);
    Eigen::MatrixXd square = matrix.transpose() * matrix + Eigen::MatrixXd::Identity(size, size);
    Eigen::VectorXd right = Eigen::VectorXd::LinSpaced(size, 0, 1);
    return square.llt().solve(right).norm() + square.partialPivLu().solve(right).sum();
}

static float smooth(int size, int rounds)
{
    Eigen::ArrayXXf field = Eigen::ArrayXXf::Random(size, size), next = field;
    for (int round = 0; round < rounds; round++) {
        for (int column = 1; column < size - 1; column++) {
            for (int row = 1; row < size - 1; row++)
                next(row, column) = (field(row - 1, column) + field(row + 1, column) +
                                     field(row, column - 1) + field(row, column + 1)) /
                                    4;
        }
        field = (next * next + 1).sqrt() - 1 + next.abs().min(0.5F);
    }
    return field.mean();
}

static double solve_sparse(int size)
{
    std::vector<Eigen::Triplet<double>> entries;
    for (int i = 0; i < size; i++) {
        entries.emplace_back(i, i, 2.001);
        entries.emplace_back(i, (i + 1) % size, -1);
        entries.emplace_back((i + 1) % size, i, -1);
    }
    Eigen::SparseMatrix<double> matrix(size, size);
    matrix.setFromTriplets(entries.begin(), entries.end());
    Eigen::ConjugateGradient<Eigen::SparseMatrix<double>> solver(matrix);
    return solver.solve(Eigen::VectorXd::Random(size)).eval().norm();
}

int main()
{
    std::printf("%.3f %.3f %.1f\n", solve_dense(700), smooth(400, 300), solve_sparse(10000));
    return 0;
}
