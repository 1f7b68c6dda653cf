func.func @shrink(%image: !torch.vtensor<[1,1,8,8],f32>, %sizes: !torch.vtensor<[4],si64>) -> !torch.vtensor<[1,1,4,4],f32>
    attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 19 : si64} {
  %none = torch.constant.none
  %0 = torch.operator "onnx.Resize"(%image, %none, %none, %sizes) {torch.onnx.mode = "linear"}
    : (!torch.vtensor<[1,1,8,8],f32>, !torch.none, !torch.none, !torch.vtensor<[4],si64>) -> !torch.vtensor<[1,1,4,4],f32>
  return %0 : !torch.vtensor<[1,1,4,4],f32>
}
