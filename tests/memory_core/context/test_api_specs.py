import pytest

from tests.support.context import Refused, in_process, put

FILES = {
    "shop/orders.py": '''
router = APIRouter(prefix="/orders")

class Orders(Base):
    async def cancel(
        self, id: int, reason: str = "a:b"
    ) -> bool:  # later
        """Cancels an order."""
        def helper(): ...

@router.delete("/{order_id}", status_code=204)
def remove(order_id: int): ...

@app.route("/login", methods=["GET", "POST"])
def login(): ...

@mock.patch("os.getcwd")
def test_it(): ...

urlpatterns = [path("articles/<int:year>/", views.by_year)]
TEXT = "def ghost(): ..."
''',
    "UserController.java": """
@RestController @RequestMapping("/api/users")
public class UserController {
    /** Finds one user. */
    @GetMapping(value = "/{id}", produces = "application/json")
    public User find(@PathVariable Long id) throws Missing { return null; }
    @PostMapping
    User create(User user) { return user; }
    @RequestMapping(path = {"/a", "/b"}, method = RequestMethod.PUT)
    void both() {}
}
@Path("/items") class Items { @GET @Path("{id}") Item item(int id) {} }
""",
    "cats.ts": """
@Controller('cats')
export class CatsController {
  @Get(':id')
  async findOne(id: string): Promise<Cat> { return null }
}
// Adds two numbers.
export const add = (a: number, b: number): number => a + b;
export interface Cat { name: string }
app.post("/feed/:id", feed);
axios.get("/remote", options);
""",
    "server.go": """package main
// Start listens.
// It blocks.
func (s *Server) Start(port int) error { return nil }
type Server struct { Port int }
func routes() {
    v1 := r.Group("/v1")
    v1.GET("/ping", ping)
    mux.HandleFunc("PUT /books/{id}", save)
}
""",
    "openapi.yaml": """
openapi: 3.1.0
paths:
  /pets/{petId}:
    parameters: [{name: petId, in: path}]
    get:
      operationId: showPet
      summary: One pet
      responses: {200: {$ref: "#/components/schemas/Pet"}}
components:
  schemas:
    Pet: {born: 2020-01-01, parent: {$ref: "#/components/schemas/Pet"}}
""",
    "swagger.json": '{"swagger": "2.0", "paths": {"/toys": {"post": {}}}}',
    "broken.yaml": "openapi: 3\npaths: [",
    "broken.py": "def (((",
}


@pytest.fixture
def find(root):
    put(root, FILES)
    with in_process(root) as agent:
        yield lambda endpoint: agent.call("get_api_spec", endpoint=endpoint)["matches"]


def test_definitions(find):
    cancel = ('async def cancel( self, id: int, reason: str = "a:b" ) -> bool', 5, "Cancels an order.")
    expected = {
        "Orders.cancel": cancel,
        "shop.orders.cancel()": cancel,
        "usercontroller#create": ("@PostMapping User create(User user)", 8, None),
        "findOne": ("async findOne(id: string): Promise<Cat>", 5, None),
        "add": ("add = (a: number, b: number): number =>", 8, "Adds two numbers."),
        "Cat": ("interface Cat { name: string }", 9, None),
        "Server.Start": ("func (s *Server) Start(port int) error", 4, "Start listens."),
        "Server": ("Server struct { Port int }", 5, None),
    }
    found = {name: [(s["signature"], s["line"], s.get("doc")) for s in find(name)] for name in expected}
    assert found == {name: [details] for name, details in expected.items()}
    assert find("find")[0]["doc"] == "Finds one user."


def test_routes(find):
    expected = {
        "delete /orders/:id": ["DELETE /orders/{order_id}"],
        "/login": ["GET /login", "POST /login"],
        "POST /mounted/login": ["POST /login"],
        "/articles/2024/": ["ANY /articles/<int:year>"],
        "GET https://example.com/api/users/42?full=1": ["GET /api/users/{id}"],
        "/api/users": ["POST /api/users"],
        "/api/users/b": ["PUT /api/users/b"],
        "/items/1": ["GET /items/{id}"],
        "/cats/{id}": ["GET /cats/:id"],
        "/feed/1": ["POST /feed/:id"],
        "/v1/ping": ["GET /v1/ping"],
        "/books/1": ["PUT /books/{id}"],
        "/toys": ["POST /toys"],
    }
    assert {endpoint: [route["name"] for route in find(endpoint)] for endpoint in expected} == expected


def test_an_openapi_operation_comes_with_its_schemas(find):
    (operation,) = find("GET /pets/1")
    pet = {"$ref": "#/components/schemas/Pet"}
    assert find("showPet") == [operation]
    assert (operation["doc"], operation["line"]) == ("One pet", 4)
    assert operation["spec"]["parameters"] == [{"name": "petId", "in": "path"}]
    assert operation["spec"]["responses"] == {"200": {**pet, "born": "2020-01-01", "parent": pet}}


def test_what_is_no_api(find):
    for endpoint in ("ghost", "helper", "/os.getcwd", "/remote", "PUT /login", "Cats.cancel", "http://["):
        with pytest.raises(Refused, match="no symbol or route"):
            find(endpoint)
