func.func @tile(%x: tensor<30x50xf32>, %into: tensor<8x7x4x8xf32>) -> tensor<8x7x4x8xf32> {
  %zero = arith.constant 0.0 : f32
  %0 = linalg.pack %x padding_value(%zero : f32) inner_dims_pos = [0, 1] inner_tiles = [4, 8] into %into
    : tensor<30x50xf32> -> tensor<8x7x4x8xf32>
  return %0 : tensor<8x7x4x8xf32>
}
