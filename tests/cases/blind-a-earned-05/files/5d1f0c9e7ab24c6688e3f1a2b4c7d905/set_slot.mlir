func.func @set_slot(%buf: tensor<3x11xf32>, %pos: tensor<1x1xi32>, %val: tensor<3x1xf32>) -> tensor<3x11xf32> {
  %out = "stablehlo.scatter"(%buf, %pos, %val) ({
  ^bb0(%was: tensor<f32>, %now: tensor<f32>):
    stablehlo.return %now : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>} : (tensor<3x11xf32>, tensor<1x1xi32>, tensor<3x1xf32>) -> tensor<3x11xf32>
  return %out : tensor<3x11xf32>
}
