func.func @write_slot(%buf: tensor<5x12xf32>, %pos: tensor<1x1xi32>, %upd: tensor<5x1xf32>) -> tensor<5x12xf32> {
  %0 = "stablehlo.scatter"(%buf, %pos, %upd) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>} : (tensor<5x12xf32>, tensor<1x1xi32>, tensor<5x1xf32>) -> tensor<5x12xf32>
  return %0 : tensor<5x12xf32>
}
