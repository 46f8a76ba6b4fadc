// Operands for the probes of cuSPARSE.
#pragma once

#include <cusparse.h>

#include "library_steps.h"

static cusparseHandle_t h;
static void* work;
static size_t bytes;
static void set_up() { cusparseCreate(&h), cudaMalloc(&work, 1 << 24), tries_null_pointers = true; }

static const auto N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE,
                  H = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
static const auto ZERO = CUSPARSE_INDEX_BASE_ZERO, ONE = CUSPARSE_INDEX_BASE_ONE;
static const auto NARROW = CUSPARSE_INDEX_32I, WIDE = CUSPARSE_INDEX_64I;
static const auto BY_ROW = CUSPARSE_ORDER_ROW, BY_COLUMN = CUSPARSE_ORDER_COL;
static const auto CSR = CUSPARSE_FORMAT_CSR, CSC = CUSPARSE_FORMAT_CSC, COO = CUSPARSE_FORMAT_COO;

struct Sparse {
  Sparse(cusparseFormat_t format, int rows, int columns, Array outer, Array inner, Array data, int base = 0,
         int count = -1)
      : outer(outer), inner(inner), data(data) {
    const auto width = [](const Array& array) { return array.type == I64 ? WIDE : NARROW; };
    if (count < 0) count = inner.count;
    if (format == COO)
      cusparseCreateCoo(&it, rows, columns, count, outer, inner, data, width(inner), base ? ONE : ZERO, data.type);
    else
      (format == CSR ? cusparseCreateCsr : cusparseCreateCsc)(&it, rows, columns, count, outer, inner, data,
                                                              width(outer), width(inner), base ? ONE : ZERO, data.type);
  }
  Array outer, inner, data;
  cusparseSpMatDescr_t it = nullptr;
};

// Of the elements that are not 0, which are given row after row.
static Sparse sparse(cusparseFormat_t format, cudaDataType type, int rows, int columns, const Numbers& full,
                     int base = 0, cudaDataType index = I32) {
  Numbers outer, inner, data;
  if (format != COO) outer.push_back(base);
  for (int line = 0; line < (format == CSC ? columns : rows); ++line) {
    for (int at = 0; at < (format == CSC ? rows : columns); ++at) {
      const double value = format == CSC ? full[at * columns + line] : full[line * columns + at];
      if (value == 0) continue;
      inner.push_back(at + base), data.push_back(value);
      if (format == COO) outer.push_back(line + base);
    }
    if (format != COO) outer.push_back(inner.size() + base);
  }
  return Sparse(format, rows, columns, Array(index, outer), Array(index, inner), values(type, data), base);
}

// Square, with a strong diagonal and a few bands.
static Sparse banded(int n) {
  Numbers outer = {0}, inner, data;
  for (int row = 0; row < n; ++row) {
    for (int step : {-37, -2, -1, 0, 1, 2, 37})
      if (row + step >= 0 && row + step < n)
        inner.push_back(row + step), data.push_back(step ? (row + step * step) % 3 - 1.5 : 12);
    outer.push_back(inner.size());
  }
  return Sparse(CSR, n, n, ints(outer), ints(inner), Array(F64, data));
}

static const Numbers k3x4 = {1, 0, 2, 0, 0, 0, 0, 0, 3, 4, 0, -5}, k4x3 = {0, 2, 0, 1, 0, 0, 0, -1, 3, 2, 0, 0},
                     k3x3 = {2, 1, 0, 3, 4, -1, 5, 0, 8};

static cusparseDnVecDescr_t vec(const Array& array, int size = -1) {
  cusparseDnVecDescr_t it = nullptr;
  cusparseCreateDnVec(&it, size >= 0 ? size : array.count / (1 + is_complex(array.type)), array, array.type);
  return it;
}

static cusparseDnMatDescr_t mat(const Array& array, int rows, int columns, cusparseOrder_t order = BY_COLUMN,
                                int padding = 0) {
  cusparseDnMatDescr_t it = nullptr;
  cusparseCreateDnMat(&it, rows, columns, (order == BY_ROW ? columns : rows) + padding, array, array.type, order);
  return it;
}
