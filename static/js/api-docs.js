// Shows the OpenAPI schema. "Try it out" acts as whoever is signed in, unless it is given a token.
const root = document.getElementById("api-docs");

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  deepLinking: true,
  docExpansion: "none",
  filter: true,
  validatorUrl: null,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = root.dataset.csrfToken;
    return request;
  },
});
